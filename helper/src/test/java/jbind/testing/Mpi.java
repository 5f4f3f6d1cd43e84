package jbind.testing;

/** Starting this machine's MPIs from a test's script. */
public final class Mpi {
  /** Defines {@code openmpi} and {@code mpich}, and keeps every library on loopback. */
  public static final String SETTINGS =
      """
      set -e; exec 2>&1
      export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 OMPI_MCA_osc=^ucx
      export OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo UCX_TLS=self,sm
      export SOURCES='%s/container'
      openmpi() { timeout 60 mpirun.openmpi --oversubscribe "$@"; }
      mpich() { timeout 60 mpirun.mpich -localhost 127.0.0.1 "$@"; }
      """
          .formatted(Shell.CHECKOUT);

  private Mpi() {}
}
