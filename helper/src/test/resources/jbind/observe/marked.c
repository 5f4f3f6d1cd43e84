/* Marks one region. It declares what it calls, so that linting needs no LIKWID. */
void likwid_markerInit(void);
int likwid_markerStartRegion(const char *name);
int likwid_markerStopRegion(const char *name);
void likwid_markerClose(void);

int main(void) {
    likwid_markerInit();
    likwid_markerStartRegion("solve,x-1");
    likwid_markerStopRegion("solve,x-1");
    likwid_markerClose();
}
