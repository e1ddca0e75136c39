/* Small whole programs, as people write them with MPI. Programs.java has the same ones.
 *
 * usage: programs NAME:DOUBLES STEPS
 *
 * Rank 0 prints "seconds,late_ns,check,digest": the time of all steps, the time of one step in the last quarter, a sum
 * of one value from each step, and a sum over what all ranks hold at the end. Both versions must agree on the sums. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

static int rank, size, next, previous, n;
static double *a, *b, check;
static MPI_Win window;

static void ping_pong(long step) {
  int tag = step % 5;
  if (rank == 0) {
    a[n - 1] = step;
    MPI_Send(a, n, MPI_DOUBLE, 1, tag, WORLD);
    MPI_Recv(b, n, MPI_DOUBLE, 1, tag, WORLD, MPI_STATUS_IGNORE);
  } else if (rank == 1) {
    MPI_Recv(b, n, MPI_DOUBLE, 0, tag, WORLD, MPI_STATUS_IGNORE);
    MPI_Send(b, n, MPI_DOUBLE, 0, tag, WORLD);
  }
  check += b[n - 1];
}

static void shift(long step) {
  a[n - 1] = step + rank;
  MPI_Sendrecv(a, n, MPI_DOUBLE, next, 0, b, n, MPI_DOUBLE, previous, 0, WORLD, MPI_STATUS_IGNORE);
  check += b[n - 1];
}

static void farm(long step) {
  a[0] = step;
  if (rank == 0) {
    for (int i = 1; i < size; i++) {
      MPI_Status status;
      MPI_Recv(b, n, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
      check += b[0];
      MPI_Send(a, n, MPI_DOUBLE, status.MPI_SOURCE, 1, WORLD);
    }
  } else {
    MPI_Send(a, n, MPI_DOUBLE, 0, 2, WORLD);
    MPI_Recv(b, n, MPI_DOUBLE, 0, 1, WORLD, MPI_STATUS_IGNORE);
  }
}

static void all_reduce(long step) {
  a[n - 1] = step + rank;
  MPI_Allreduce(a, b, n, MPI_DOUBLE, MPI_SUM, WORLD);
  check += b[n - 1];
}

static void broadcast(long step) {
  a[n - 1] = step + rank;
  MPI_Bcast(a, n, MPI_DOUBLE, step % size, WORLD);
  check += a[n - 1];
}

static void all_gather(long step) {
  a[n - 1] = step + rank;
  MPI_Allgather(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, WORLD);
  check += b[n * size - 1];
}

static void all_to_all(long step) {
  a[n - 1] = step + rank;
  MPI_Alltoall(a, n, MPI_DOUBLE, b, n, MPI_DOUBLE, WORLD);
  check += b[n * size - 1];
}

static void reduce_scatter(long step) {
  a[n - 1] = step + rank;
  MPI_Reduce_scatter_block(a, b, n, MPI_DOUBLE, MPI_SUM, WORLD);
  check += b[n - 1];
}

static void accumulate(long step) {
  MPI_Accumulate(a, n, MPI_DOUBLE, next, 0, n, MPI_DOUBLE, MPI_SUM, window);
  MPI_Win_flush(next, window);
}

/* HotSpot leaves this loop scalar, so it is scalar here too: the libraries are compared, not the compilers. */
__attribute__((noinline, optimize("no-tree-vectorize"))) static void relax(const double *from, double *to, int n) {
  for (int i = n + 1; i < (n + 1) * n - 1; i++) to[i] = 0.25 * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
}

/* Each rank has a band of n by n cells and two ghost rows. */
static void jacobi(long step) {
  MPI_Request requests[4];
  MPI_Irecv(a, n, MPI_DOUBLE, previous, 0, WORLD, &requests[0]);
  MPI_Irecv(a + (n + 1) * n, n, MPI_DOUBLE, next, 1, WORLD, &requests[1]);
  MPI_Isend(a + n * n, n, MPI_DOUBLE, next, 0, WORLD, &requests[2]);
  MPI_Isend(a + n, n, MPI_DOUBLE, previous, 1, WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
  double *from = a, *to = b, sum;
  relax(from, to, n);
  MPI_Allreduce(&to[n + 1 + step % 7 % n], &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  check += sum;
  a = to;
  b = from;
}

static const struct {
  const char *name;
  void (*step)(long);
} programs[] = {
    {"pingpong", ping_pong},           {"shift", shift},           {"farm", farm},
    {"allreduce", all_reduce},         {"broadcast", broadcast},   {"allgather", all_gather},
    {"alltoall", all_to_all},          {"accumulate", accumulate}, {"jacobi", jacobi},
    {"reducescatter", reduce_scatter},
};

/* The weights make the sum depend on where each value lies. */
static double weighted_sum(const double *values, size_t length) {
  double sum = 0;
  for (size_t i = 0; i < length; i++) sum += (1 + i % 7) * values[i];
  return sum;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  MPI_Comm_size(WORLD, &size);
  next = (rank + 1) % size;
  previous = (rank + size - 1) % size;

  char name[32] = "";
  long steps = argc == 3 && sscanf(argv[1], "%31[^:]:%d", name, &n) == 2 ? atol(argv[2]) : 0;
  void (*step)(long) = NULL;
  for (size_t i = 0; i < sizeof programs / sizeof programs[0]; i++) {
    if (!strcmp(programs[i].name, name)) step = programs[i].step;
  }
  if (!step || n < 1 || steps < 4) {
    fprintf(stderr, "usage: programs NAME:DOUBLES STEPS, with at least 4 steps\n");
    MPI_Abort(WORLD, 2);
  }

  size_t length = step == jacobi ? (size_t)(n + 2) * n : (size_t)n * size;
  a = malloc(length * sizeof *a);
  b = malloc(length * sizeof *b);
  /* The arrays differ, and so do rank 0 and the others, so that a transfer that is left out changes the digest. */
  for (size_t i = 0; i < length; i++) {
    a[i] = (rank == 0 ? 1 : 2) + i % 3;
    b[i] = 5;
  }
  double *part = NULL;
  if (step == accumulate) {
    MPI_Win_allocate(n * sizeof *part, sizeof *part, MPI_INFO_NULL, WORLD, &part, &window);
    memset(part, 0, n * sizeof *part);
    MPI_Win_lock_all(0, window);
  }

  MPI_Barrier(WORLD);
  long first_late = steps - steps / 4;
  double start = MPI_Wtime(), late_start = start;
  for (long i = 0; i < steps; i++) {
    if (i == first_late) late_start = MPI_Wtime();
    step(i);
  }
  MPI_Barrier(WORLD);
  double end = MPI_Wtime();

  /* Among several workers, the step of the last message depends on who was served first. */
  if (step == farm && size > 2) b[0] = 0;
  double held = weighted_sum(a, length) + weighted_sum(b, length), digest;
  if (step == accumulate) {
    MPI_Win_sync(window);
    held += weighted_sum(part, n);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
  }
  MPI_Allreduce(&held, &digest, 1, MPI_DOUBLE, MPI_SUM, WORLD);
  if (rank == 0) {
    printf("%.6f,%.1f,%.15e,%.15e\n", end - start, (end - late_start) * 1e9 / (steps - first_late), check, digest);
  }
  MPI_Finalize();
}
