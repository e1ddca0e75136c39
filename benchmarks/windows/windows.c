// The cases of WindowCases.java on MPI, and two floors that use no library. It prints `case,bytes,ns` rows.
#define _GNU_SOURCE
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum { ROUNDS = 9, SMALL_BYTES = 4096, MOST_BYTES = 1 << 20, LINE_LONGS = 16 };
static const double ROUND_SECONDS = 0.02;

static int rank, bytes;
static char *source, *sink, *exposed;
static MPI_Win window;
static long peer[2]; // Rank 1's process, and the address of its exposed memory.
static _Atomic long *lines;
static long trips;

static void require(int holds, const char *what) {
  if (!holds) {
    fprintf(stderr, "windows: %s\n", what);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

static void allocate_close(void) {
  long *part;
  MPI_Win small;
  MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &small);
  MPI_Win_free(&small);
}

static void allocate_use_close(void) {
  long *part, word = rank + 1;
  MPI_Win small;
  MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &part, &small);
  MPI_Win_fence(0, small);
  MPI_Put(&word, 8, MPI_BYTE, 1 - rank, 0, 8, MPI_BYTE, small);
  MPI_Win_fence(0, small);
  require(part[0] == 2 - rank, "a put did not arrive");
  MPI_Win_free(&small);
}

static void put_exposed(void) {
  if (rank == 0) {
    MPI_Put(source, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(1, window);
  }
}

static void get_exposed(void) {
  if (rank == 0) {
    MPI_Get(sink, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
    MPI_Win_flush(1, window);
  }
}

static void bare_write(void) {
  if (rank == 0) {
    struct iovec from = {source, bytes}, to = {(void *)peer[1], bytes};
    require(process_vm_writev(peer[0], &from, 1, &to, 1, 0) == bytes, "process_vm_writev failed");
  }
}

static void bare_round_trip(void) {
  trips++;
  if (rank == 0) atomic_store_explicit(&lines[0], trips, memory_order_release);
  while (atomic_load_explicit(&lines[rank == 0 ? LINE_LONGS : 0], memory_order_acquire) != trips) {}
  if (rank == 1) atomic_store_explicit(&lines[LINE_LONGS], trips, memory_order_release);
}

// Rank 0's seconds for so many steps.
static double seconds(void (*step)(void), long steps) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (long i = 0; i < steps; i++) step();
  double elapsed = MPI_Wtime() - start;
  MPI_Bcast(&elapsed, 1, MPI_DOUBLE, 0, MPI_COMM_WORLD);
  return elapsed;
}

static int ascending(const void *a, const void *b) {
  return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

static void measure(const char *name, int size, void (*step)(void)) {
  bytes = size;
  long steps = 1;
  seconds(step, steps);
  while (seconds(step, steps) < ROUND_SECONDS) steps *= 2;
  double times[ROUNDS];
  for (int i = 0; i < ROUNDS; i++) times[i] = seconds(step, steps) / steps;
  qsort(times, ROUNDS, sizeof *times, ascending);
  if (rank == 0) printf("%s,%d,%.0f\n", name, size, 1e9 * times[ROUNDS / 2]);
}

static void floors(void) {
  MPI_Win shared;
  MPI_Aint size;
  int unit;
  MPI_Win_allocate_shared(rank == 0 ? 16 * LINE_LONGS : 0, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &lines, &shared);
  MPI_Win_shared_query(shared, 0, &size, &unit, &lines);
  if (rank == 0) lines[0] = lines[LINE_LONGS] = 0;
  measure("bare-round-trip", 8, bare_round_trip);
  MPI_Win_free(&shared);
  peer[0] = getpid();
  peer[1] = (long)exposed;
  MPI_Bcast(peer, 2, MPI_LONG, 1, MPI_COMM_WORLD);
  measure("bare-write", 8, bare_write);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  measure("allocate-close", SMALL_BYTES, allocate_close);
  measure("allocate-use-close", SMALL_BYTES, allocate_use_close);

  source = memset(aligned_alloc(4096, MOST_BYTES), 7, MOST_BYTES);
  sink = memset(aligned_alloc(4096, MOST_BYTES), 0, MOST_BYTES);
  exposed = memset(aligned_alloc(4096, MOST_BYTES), 0, MOST_BYTES);
  MPI_Win_create(exposed, MOST_BYTES, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(0, window);
  int sizes[] = {8, 4096, MOST_BYTES};
  for (int i = 0; i < 3; i++) {
    measure("put-exposed", sizes[i], put_exposed);
    measure("get-exposed", sizes[i], get_exposed);
    require(rank == 1 || memcmp(source, sink, sizes[i]) == 0, "a get did not return what was put");
  }
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  floors();
  MPI_Finalize();
}
