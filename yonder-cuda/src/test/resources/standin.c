/*
 * A stand-in for the CUDA driver's library, which keeps the driver's rules.
 *
 * - A call works in the calling thread's current context, and fails without one.
 * - A stream is a thread, whose work is done some time after it was queued. The default stream waits for the blocking ones.
 * - The host cannot touch device memory: its addresses are mapped with no access, and its bytes lie in a memfd.
 * - While a graph is being captured, only a thread in the relaxed mode may query, allocate, free or register.
 * - An IPC handle opens that memfd, in another process only.
 *
 * What the driver leaves undefined is counted as a violation. The functions named standin_* are for the tests.
 */
#define _GNU_SOURCE
#ifdef WITH_TOOLKIT
#include <cuda.h>
#else
#include "standin.h"
#endif
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEVICES = 2, PAGE = 4096, LATE_MICROS = 50, LARGEST_PITCH = 1 << 20, DEEPEST_STACK = 8 };
static const size_t DEVICE_BYTES = 1UL << 36;

struct work {
    struct work *next;
    CUhostFn function;
    void *argument, *owned;
    /* A copy, or with no source a fill. */
    char *to, *from;
    size_t to_pitch, from_pitch, width, height;
    unsigned char value;
    struct range *uses[2];
    /* Work that does not begin before another stream has got so far. */
    CUstream after;
    long after_count;
};

struct CUstream_st {
    CUstream next;
    CUcontext context;
    struct work *first, *last;
    long queued, done;
    bool blocking, destroyed;
    pthread_cond_t has_work;
};

struct CUctx_st {
    CUdevice device;
    int references;
    CUstream default_stream;
};

struct CUevent_st {
    CUcontext context;
    CUstream stream;
    long count;
};

/* Device memory, or registered host memory. The first page of a memfd counts the processes that have it open. */
struct range {
    struct range *next;
    CUcontext context;
    char *start, *bytes;
    size_t size;
    bool on_device;
    int fd, opens, busy;
    ino_t inode;
};

struct ipc_handle {
    pid_t pid;
    int fd;
    ino_t inode;
    size_t size;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;
static bool initialised;
static struct CUctx_st primary[DEVICES];
static struct range *ranges;
static CUstream streams;
static __thread CUcontext stack[DEEPEST_STACK];
static __thread int depth;
static __thread CUstreamCaptureMode capture_mode;
static bool capturing;

/* ---- What the tests count and cause ---- */

static struct {
    const char *name;
    long value;
} counters[64];
static char failing_call[64];
static CUresult failing_result;
static long failing_after, copies_allowed = -1;

static long *counter(const char *name) {
    int i = 0;
    while (counters[i].name && strcmp(counters[i].name, name)) i++;
    if (!counters[i].name) counters[i].name = strdup(name);
    return &counters[i].value;
}

static void violation(const char *what) {
    fprintf(stderr, "violation of the driver's rules: %s\n", what);
    ++*counter("violations");
}

static void unlock(int *unused) {
    (void) unused;
    pthread_mutex_unlock(&lock);
}

#define LOCKED __attribute__((cleanup(unlock))) int held = pthread_mutex_lock(&lock)
#define REQUIRE(condition, error) \
    if (!(condition)) return CUDA_ERROR_##error
#define ENTER \
    LOCKED; \
    ++*counter(__func__); \
    if (!strcmp(failing_call, __func__) && failing_after-- == 0) return failing_result
#define ENTER_INITIALISED \
    ENTER; \
    REQUIRE(initialised, NOT_INITIALIZED)
#define ENTER_CONTEXT \
    ENTER_INITIALISED; \
    CUcontext context = depth ? stack[depth - 1] : NULL; \
    REQUIRE(context && context->references, INVALID_CONTEXT)
#define ENTER_OUTSIDE_CAPTURE \
    ENTER_CONTEXT; \
    REQUIRE(!capturing || capture_mode == CU_STREAM_CAPTURE_MODE_RELAXED, STREAM_CAPTURE_UNSUPPORTED)

/* Gives the calls of a function so far, or one of the other counters. */
long standin_count(const char *name) {
    LOCKED;
    return *counter(name);
}

/* Has a function fail once, after so many further calls. */
long standin_fail(const char *function, long after, long result) {
    LOCKED;
    snprintf(failing_call, sizeof failing_call, "%s", function);
    failing_after = after;
    failing_result = result;
    return 0;
}

/* Lets so many more copies and fills finish, or any number if it is negative. */
long standin_allow_copies(long count) {
    LOCKED;
    copies_allowed = count;
    return pthread_cond_broadcast(&progress);
}

/* Begins or ends what counts as another thread's capture of a graph in a non-blocking stream. */
long standin_capture(long on) {
    LOCKED;
    capturing = on;
    return 0;
}

/* ---- Streams ---- */

static void perform(struct work *work) {
    if (work->function) work->function(work->argument);
    if (work->height) usleep(LATE_MICROS);
    for (size_t row = 0; row < work->height; row++) {
        if (work->from) {
            memcpy(work->to + row * work->to_pitch, work->from + row * work->from_pitch, work->width);
        } else {
            memset(work->to, work->value, work->width);
        }
    }
}

static void *serve(void *argument) {
    CUstream stream = argument;
    LOCKED;
    while (stream->first || !stream->destroyed) {
        struct work *work = stream->first;
        if (!work) {
            pthread_cond_wait(&stream->has_work, &lock);
        } else if ((work->after && work->after->done < work->after_count) || (work->height && !copies_allowed)) {
            pthread_cond_wait(&progress, &lock);
        } else {
            copies_allowed -= work->height && copies_allowed > 0;
            pthread_mutex_unlock(&lock);
            perform(work);
            pthread_mutex_lock(&lock);
            for (int i = 0; i < 2; i++) {
                if (work->uses[i]) work->uses[i]->busy--;
            }
            *counter("pending copies") -= work->height > 0;
            stream->first = work->next;
            stream->done++;
            free(work->owned);
            free(work);
            pthread_cond_broadcast(&progress);
        }
    }
    return NULL;
}

/* Streams are never freed, so that a use after their end can be told. */
static CUstream start_stream(CUcontext context, bool blocking) {
    CUstream stream = calloc(1, sizeof *stream);
    *stream = (struct CUstream_st) {.next = streams, .context = context, .blocking = blocking};
    pthread_cond_init(&stream->has_work, NULL);
    streams = stream;
    pthread_t thread;
    pthread_create(&thread, NULL, serve, stream);
    pthread_detach(thread);
    return stream;
}

static void end_stream(CUstream stream) {
    stream->destroyed = true;
    pthread_cond_signal(&stream->has_work);
}

/* Gives null for a stream that this context cannot use. */
static CUstream resolve(CUcontext context, CUstream given) {
    CUstream stream = given ? given : context->default_stream;
    return stream->context == context && !stream->destroyed ? stream : NULL;
}

static void append(CUstream stream, struct work work) {
    struct work *queued = malloc(sizeof *queued);
    *queued = work;
    *(stream->first ? &stream->last->next : &stream->first) = queued;
    stream->last = queued;
    stream->queued++;
    pthread_cond_signal(&stream->has_work);
}

/* The default stream and the blocking streams of a context wait for each other's earlier work. */
static void order(CUstream stream) {
    CUstream standard = stream->context->default_stream;
    for (CUstream other = streams; other; other = other->next) {
        bool waits = stream == standard ? other->blocking : stream->blocking && other == standard;
        if (waits && other->context == stream->context && other->done < other->queued) {
            append(stream, (struct work) {.after = other, .after_count = other->queued});
        }
    }
}

static void queue(CUstream stream, struct work work) {
    for (int i = 0; i < 2; i++) {
        if (work.uses[i]) work.uses[i]->busy++;
    }
    *counter("pending copies") += work.height > 0;
    order(stream);
    append(stream, work);
}

static void drain(CUstream stream) {
    for (long goal = stream->queued; stream->done < goal;) pthread_cond_wait(&progress, &lock);
}

CUresult cuStreamCreate(CUstream *stream, unsigned int flags) {
    ENTER_CONTEXT;
    REQUIRE(flags <= CU_STREAM_NON_BLOCKING, INVALID_VALUE);
    *stream = start_stream(context, !flags);
    ++*counter("streams");
    return CUDA_SUCCESS;
}

CUresult cuStreamDestroy(CUstream stream) {
    ENTER_CONTEXT;
    REQUIRE(stream && resolve(context, stream), INVALID_HANDLE);
    end_stream(stream);
    --*counter("streams");
    return CUDA_SUCCESS;
}

CUresult cuStreamQuery(CUstream stream) {
    ENTER_OUTSIDE_CAPTURE;
    REQUIRE(stream = resolve(context, stream), INVALID_HANDLE);
    REQUIRE(!stream->first, NOT_READY);
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) {
    ENTER_CONTEXT;
    REQUIRE(stream = resolve(context, stream), INVALID_HANDLE);
    drain(stream);
    return CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *argument) {
    ENTER_CONTEXT;
    REQUIRE(stream = resolve(context, stream), INVALID_HANDLE);
    queue(stream, (struct work) {.function = function, .argument = argument});
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned int flags) {
    ENTER_CONTEXT;
    REQUIRE(!(flags & ~CU_EVENT_DISABLE_TIMING), INVALID_VALUE);
    *event = calloc(1, sizeof **event);
    (*event)->context = context;
    ++*counter("events");
    return CUDA_SUCCESS;
}

CUresult cuEventDestroy(CUevent event) {
    ENTER_CONTEXT;
    REQUIRE(event->context == context, INVALID_HANDLE);
    event->context = NULL;
    --*counter("events");
    return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
    ENTER_CONTEXT;
    REQUIRE(event->context == context && (stream = resolve(context, stream)), INVALID_HANDLE);
    order(stream);
    event->stream = stream;
    event->count = stream->queued;
    return CUDA_SUCCESS;
}

CUresult cuEventQuery(CUevent event) {
    ENTER_OUTSIDE_CAPTURE;
    REQUIRE(event->context == context, INVALID_HANDLE);
    REQUIRE(!event->stream || event->stream->done >= event->count, NOT_READY);
    return CUDA_SUCCESS;
}

/* ---- Devices and contexts ---- */

CUresult cuInit(unsigned int flags) {
    ENTER;
    REQUIRE(!flags, INVALID_VALUE);
    initialised = true;
    return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
#define NAME(error) \
    case CUDA_ERROR_##error: *name = "CUDA_ERROR_" #error; return CUDA_SUCCESS
    switch (error) {
        NAME(INVALID_VALUE);
        NAME(OUT_OF_MEMORY);
        NAME(NOT_INITIALIZED);
        NAME(NO_DEVICE);
        NAME(INVALID_DEVICE);
        NAME(INVALID_CONTEXT);
        NAME(PEER_ACCESS_UNSUPPORTED);
        NAME(INVALID_HANDLE);
        NAME(ILLEGAL_ADDRESS);
        NAME(HOST_MEMORY_ALREADY_REGISTERED);
        NAME(HOST_MEMORY_NOT_REGISTERED);
        default: *name = NULL; return CUDA_ERROR_INVALID_VALUE;
    }
}

CUresult cuGetErrorString(CUresult error, const char **text) {
    CUresult known = cuGetErrorName(error, text);
    if (*text) *text = "the stand-in refuses";
    return known;
}

CUresult cuDeviceGetCount(int *count) {
    ENTER_INITIALISED;
    *count = DEVICES;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    ENTER_INITIALISED;
    REQUIRE(ordinal >= 0 && ordinal < DEVICES, INVALID_DEVICE);
    *device = ordinal;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
    ENTER_INITIALISED;
    snprintf(name, length, "Stand-in %d", device);
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    ENTER_INITIALISED;
    REQUIRE(attribute == CU_DEVICE_ATTRIBUTE_MAX_PITCH && device < DEVICES, INVALID_VALUE);
    *value = LARGEST_PITCH;
    return CUDA_SUCCESS;
}

static CUcontext retain(CUcontext context, CUdevice device) {
    context->device = device;
    if (!context->references++) context->default_stream = start_stream(context, false);
    ++*counter("contexts");
    return context;
}

static CUresult release(CUcontext context) {
    REQUIRE(context->references, INVALID_CONTEXT);
    if (!--context->references) end_stream(context->default_stream);
    --*counter("contexts");
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
    ENTER_INITIALISED;
    REQUIRE(device >= 0 && device < DEVICES, INVALID_DEVICE);
    *context = retain(&primary[device], device);
    return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
    ENTER_INITIALISED;
    return release(&primary[device]);
}

/* The toolkit's header now names a later version, and the driver still has this one. */
CUresult cuCtxCreate_v2(CUcontext *context, unsigned int flags, CUdevice device) {
    ENTER_INITIALISED;
    REQUIRE(!flags && depth < DEEPEST_STACK, INVALID_VALUE);
    *context = stack[depth++] = retain(calloc(1, sizeof **context), device);
    return CUDA_SUCCESS;
}

CUresult cuCtxDestroy(CUcontext context) {
    ENTER_INITIALISED;
    depth -= depth && stack[depth - 1] == context;
    return release(context);
}

CUresult cuCtxPushCurrent(CUcontext context) {
    ENTER_INITIALISED;
    REQUIRE(context && depth < DEEPEST_STACK, INVALID_VALUE);
    stack[depth++] = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
    ENTER_INITIALISED;
    if (!depth) violation("a pop with no push");
    REQUIRE(depth, INVALID_CONTEXT);
    *context = stack[--depth];
    return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
    ENTER_INITIALISED;
    CUstreamCaptureMode before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
    ENTER_INITIALISED;
    *context = depth ? stack[depth - 1] : NULL;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
    ENTER_CONTEXT;
    *device = context->device;
    return CUDA_SUCCESS;
}

/* ---- Memory ---- */

/* Finds the range that holds all of some bytes. */
static struct range *find(const void *address, size_t size, bool on_device) {
    const char *start = address;
    struct range *range = ranges;
    while (range && (range->on_device != on_device || start < range->start || start + size > range->start + range->size)) {
        range = range->next;
    }
    return range;
}

static struct range *add(struct range range) {
    range.next = ranges;
    ranges = malloc(sizeof range);
    *ranges = range;
    return ranges;
}

static atomic_int *importers(struct range *range) {
    return (atomic_int *) (range->bytes - PAGE);
}

static struct range *map(CUcontext context, int fd, size_t size) {
    struct stat status;
    fstat(fd, &status);
    char *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    char *file = mmap(NULL, PAGE + size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    return add((struct range) {
        .context = context, .start = start, .bytes = file + PAGE, .size = size, .on_device = true, .fd = fd, .inode = status.st_ino});
}

static void discard(struct range *range) {
    if (range->busy) violation("memory was given up while a copy used it");
    while (range->busy) pthread_cond_wait(&progress, &lock);
    struct range **link = &ranges;
    while (*link != range) link = &(*link)->next;
    *link = range->next;
    if (range->on_device) {
        munmap(range->start, range->size);
        munmap(range->bytes - PAGE, PAGE + range->size);
        close(range->fd);
    }
    free(range);
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size) {
    ENTER_OUTSIDE_CAPTURE;
    REQUIRE(size, INVALID_VALUE);
    REQUIRE(size <= DEVICE_BYTES, OUT_OF_MEMORY);
    int fd = memfd_create("stand-in", MFD_CLOEXEC);
    REQUIRE(fd >= 0 && !ftruncate(fd, PAGE + size), OUT_OF_MEMORY);
    struct range *range = map(context, fd, size);
    memset(range->bytes, 0xA5, size);
    *address = (CUdeviceptr) range->start;
    ++*counter("allocations");
    return CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
    ENTER_OUTSIDE_CAPTURE;
    struct range *range = find((void *) address, 1, true);
    REQUIRE(range && range->start == (char *) address && !range->opens, INVALID_VALUE);
    if (*importers(range)) violation("memory was freed while another process had it open");
    discard(range);
    --*counter("allocations");
    return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *start, size_t *size, CUdeviceptr address) {
    ENTER_CONTEXT;
    struct range *range = find((void *) address, 1, true);
    REQUIRE(range, INVALID_VALUE);
    if (start) *start = (CUdeviceptr) range->start;
    if (size) *size = range->size;
    return CUDA_SUCCESS;
}

CUresult cuMemHostRegister(void *start, size_t size, unsigned int flags) {
    ENTER_OUTSIDE_CAPTURE;
    REQUIRE(size && !flags && !find(start, 1, true), INVALID_VALUE);
    REQUIRE(!find(start, 1, false) && !find((char *) start + size - 1, 1, false), HOST_MEMORY_ALREADY_REGISTERED);
    add((struct range) {.context = context, .start = start, .bytes = start, .size = size});
    *counter("pinned bytes") += size;
    return CUDA_SUCCESS;
}

CUresult cuMemHostUnregister(void *start) {
    ENTER_OUTSIDE_CAPTURE;
    struct range *range = find(start, 1, false);
    REQUIRE(range && range->start == start, HOST_MEMORY_NOT_REGISTERED);
    *counter("pinned bytes") -= range->size;
    discard(range);
    return CUDA_SUCCESS;
}

CUresult cuPointerGetAttributes(unsigned int count, CUpointer_attribute *attributes, void **data, CUdeviceptr address) {
    ENTER_CONTEXT;
    struct range *range = find((void *) address, 1, true);
    range = range ? range : find((void *) address, 1, false);
    for (unsigned int i = 0; i < count; i++) {
        switch (attributes[i]) {
            case CU_POINTER_ATTRIBUTE_CONTEXT: *(CUcontext *) data[i] = range ? range->context : NULL; break;
            case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
                *(unsigned int *) data[i] = !range ? 0 : range->on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST;
                break;
            case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(bool *) data[i] = false; break;
            case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *) data[i] = range ? range->context->device : -2; break;
            case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(char **) data[i] = range ? range->start : NULL; break;
            case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *) data[i] = range ? range->size : 0; break;
            default: return CUDA_ERROR_INVALID_VALUE;
        }
    }
    return CUDA_SUCCESS;
}

/* ---- Copies ---- */

/* Turns one side's address into that of its bytes, and tells whether it is memory of the kind that was named. */
static bool locate(char **address, size_t span, bool on_device, struct range **range) {
    *range = find(*address, span, on_device);
    if (*range) *address = (*range)->bytes + (*address - (*range)->start);
    return *range || (!on_device && !find(*address, 1, true));
}

/* A copy from pageable memory has read it when the call returns, and a copy to it has finished. */
static CUresult copy(CUcontext context, CUstream stream, bool to_device, bool from_device, struct work work) {
    REQUIRE(stream = resolve(context, stream), INVALID_HANDLE);
    size_t from_span = (work.height - 1) * work.from_pitch + work.width;
    REQUIRE(locate(&work.to, (work.height - 1) * work.to_pitch + work.width, to_device, &work.uses[0]), INVALID_VALUE);
    REQUIRE(locate(&work.from, from_span, from_device, &work.uses[1]), INVALID_VALUE);
    *counter("pageable copies") += !work.uses[0] || !work.uses[1];
    if (!work.uses[1]) work.from = work.owned = memcpy(malloc(from_span), work.from, from_span);
    queue(stream, work);
    if (!work.uses[0]) drain(stream);
    return CUDA_SUCCESS;
}

static struct work run(const void *to, const void *from, size_t size) {
    return (struct work) {.to = (char *) to, .from = (char *) from, .width = size, .height = 1};
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream) {
    ENTER_CONTEXT;
    return copy(context, stream, false, true, run(to, (void *) from, size));
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
    ENTER_CONTEXT;
    return copy(context, stream, true, false, run((void *) to, from, size));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
    ENTER_CONTEXT;
    return copy(context, stream, find((void *) to, 1, true), find((void *) from, 1, true), run((void *) to, (void *) from, size));
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *rows, CUstream stream) {
    ENTER_CONTEXT;
    bool to_device = rows->dstMemoryType == CU_MEMORYTYPE_DEVICE, from_device = rows->srcMemoryType == CU_MEMORYTYPE_DEVICE;
    REQUIRE(to_device || rows->dstMemoryType == CU_MEMORYTYPE_HOST, INVALID_VALUE);
    REQUIRE(from_device || rows->srcMemoryType == CU_MEMORYTYPE_HOST, INVALID_VALUE);
    REQUIRE(rows->Height && !rows->srcXInBytes && !rows->srcY && !rows->dstXInBytes && !rows->dstY, INVALID_VALUE);
    REQUIRE(rows->srcPitch >= rows->WidthInBytes && rows->srcPitch <= LARGEST_PITCH, INVALID_VALUE);
    REQUIRE(rows->dstPitch >= rows->WidthInBytes && rows->dstPitch <= LARGEST_PITCH, INVALID_VALUE);
    struct work work = run(
        to_device ? (void *) rows->dstDevice : rows->dstHost, from_device ? (void *) rows->srcDevice : rows->srcHost, rows->WidthInBytes);
    work.height = rows->Height;
    work.to_pitch = rows->dstPitch;
    work.from_pitch = rows->srcPitch;
    return copy(context, stream, to_device, from_device, work);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char value, size_t size, CUstream stream) {
    ENTER_CONTEXT;
    REQUIRE(stream = resolve(context, stream), INVALID_HANDLE);
    struct work work = run((void *) to, NULL, size);
    work.value = value;
    REQUIRE(locate(&work.to, size, true, &work.uses[0]), INVALID_VALUE);
    queue(stream, work);
    return CUDA_SUCCESS;
}

/* ---- Between processes ---- */

CUresult cuIpcGetMemHandle(CUipcMemHandle *handle, CUdeviceptr address) {
    ENTER_CONTEXT;
    struct range *range = find((void *) address, 1, true);
    REQUIRE(range && range->start == (char *) address && !range->opens, INVALID_VALUE);
    struct ipc_handle own = {getpid(), range->fd, range->inode, range->size};
    memcpy(handle->reserved + sizeof *handle - sizeof own, &own, sizeof own);
    return CUDA_SUCCESS;
}

CUresult cuIpcOpenMemHandle(CUdeviceptr *address, CUipcMemHandle handle, unsigned int flags) {
    ENTER_CONTEXT;
    struct ipc_handle given;
    memcpy(&given, handle.reserved + sizeof handle - sizeof given, sizeof given);
    REQUIRE(flags == CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS, INVALID_VALUE);
    REQUIRE(given.pid != getpid(), INVALID_CONTEXT);
    struct range *range = ranges;
    while (range && !(range->opens && range->inode == given.inode && range->context == context)) range = range->next;
    if (!range) {
        char path[64];
        struct stat status;
        snprintf(path, sizeof path, "/proc/%d/fd/%d", given.pid, given.fd);
        REQUIRE(!stat(path, &status) && status.st_ino == given.inode, INVALID_HANDLE);
        int fd = open(path, O_RDWR | O_CLOEXEC);
        REQUIRE(fd >= 0, INVALID_HANDLE);
        range = map(context, fd, given.size);
        ++*importers(range);
        ++*counter("imports");
    }
    range->opens++;
    *address = (CUdeviceptr) range->start;
    return CUDA_SUCCESS;
}

CUresult cuIpcCloseMemHandle(CUdeviceptr address) {
    ENTER_CONTEXT;
    struct range *range = find((void *) address, 1, true);
    REQUIRE(range && range->start == (char *) address && range->opens, INVALID_VALUE);
    if (!--range->opens) {
        --*importers(range);
        --*counter("imports");
        discard(range);
    }
    return CUDA_SUCCESS;
}
