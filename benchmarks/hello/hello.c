/* The C twin of Hello.java. With an argument, each rank then idles for a second and prints its status. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int count, char **arguments) {
    int rank;
    MPI_Init(&count, &arguments);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("hello from rank %d\n", rank);
    MPI_Barrier(MPI_COMM_WORLD);
    if (count > 1) {
        static char status[8192];
        sleep(1);
        fwrite(status, 1, fread(status, 1, sizeof status, fopen("/proc/self/status", "r")), stdout);
    }
    return MPI_Finalize();
}
