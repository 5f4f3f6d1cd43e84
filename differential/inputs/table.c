// table ROUNDS VALUE: the ranks write table.h5 together with parallel HDF5, and read it back.
#include <hdf5.h>
#include <stdlib.h>

enum { CELLS = 1 << 16 };

int main(int argc, char **argv) {
    static long cells[CELLS];
    int rank = 0;
    long sum = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    hid_t transfer = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_fapl_mpio(access, MPI_COMM_WORLD, MPI_INFO_NULL);
    H5Pset_obj_track_times(creation, 0);
    H5Pset_dxpl_mpio(transfer, H5FD_MPIO_COLLECTIVE);
    hid_t file = H5Fcreate("table.h5", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    hid_t mine = H5Screate_simple(1, (hsize_t[]){CELLS}, NULL);
    hid_t all = H5Screate_simple(1, (hsize_t[]){2 * CELLS}, NULL);
    hid_t set = H5Dcreate2(file, "cells", H5T_NATIVE_LONG, all, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sselect_hyperslab(all, H5S_SELECT_SET, (hsize_t[]){(hsize_t)rank * CELLS}, NULL,
                        (hsize_t[]){CELLS}, NULL);
    for (long round = atol(argv[1]); round > 0; round--) {
        long factor = round + atol(argv[2]);
        for (long cell = 0; cell < CELLS; cell++) {
            cells[cell] = cell * factor + rank;
        }
        if (H5Dwrite(set, H5T_NATIVE_LONG, mine, all, transfer, cells) < 0 ||
            H5Dread(set, H5T_NATIVE_LONG, mine, all, transfer, cells) < 0) {
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
        sum += cells[CELLS - 1];
    }
    H5Dclose(set);
    H5Fclose(file);
    if (rank == 0) {
        printf("result %ld\n", sum);
    }
    return MPI_Finalize();
}
