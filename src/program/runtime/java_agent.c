/* A JVMTI agent that takes the place of System.nanoTime(), from which Java seeds its generators.
 * The compiler's own shortcut for that method must be turned off. */
#include "clock.h"
#include "variables.h"

#include <jvmti.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef jlong JNICALL nano_time_function(JNIEnv *, jclass);

static jvmtiEnv *tools;
static jlong seed;

static bool is_generator(jclass class)
{
    static const char *const names[] = {
        "Ljava/util/Random;",
        "Ljava/util/SplittableRandom;",
        "Ljava/util/concurrent/ThreadLocalRandom;",
        "Ljava/util/ImmutableCollections;", /* It shuffles Set.of() and Map.of(). */
        "Ljdk/internal/util/random/RandomSupport;",
    };
    char *name = NULL;
    bool is_found = false;
    if ((*tools)->GetClassSignature(tools, class, &name, NULL) == JVMTI_ERROR_NONE) {
        for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
            is_found = is_found || strcmp(name, names[i]) == 0;
        }
        (*tools)->Deallocate(tools, (unsigned char *)name);
    }
    return is_found;
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return nanoseconds_of(now);
}

/* The microseconds are counted here, since each JVM reads the pinned clock in its own way. */
static jlong read_pinned_clock(void)
{
    static _Atomic int64_t readings;
    return read_clock(CLOCK_REALTIME) / MILLISECOND * MILLISECOND + ++readings * MICROSECOND;
}

/* A generator gets the seed, and the program the pinned clock. The rest of Java's library times its
 * waits by this method, and gets the real clock. */
static jlong JNICALL nano_time(JNIEnv *jni, jclass system)
{
    (void)jni;
    (void)system;
    jmethodID caller = NULL;
    jlocation location = 0;
    jclass class = NULL;
    jobject loader = NULL;
    const jvmtiError failure = (*tools)->GetFrameLocation(tools, NULL, 1, &caller, &location);
    if (failure == JVMTI_ERROR_WRONG_PHASE) {
        return seed; /* While the JVM starts, only its collections ask. */
    }
    if (failure || (*tools)->GetMethodDeclaringClass(tools, caller, &class) ||
        (*tools)->GetClassLoader(tools, class, &loader)) {
        return read_clock(CLOCK_MONOTONIC);
    }
    return loader ? read_pinned_clock() : is_generator(class) ? seed : read_clock(CLOCK_MONOTONIC);
}

/* The method is bound too early for its name to be asked, so it is known by its function. */
JNIEXPORT jlong JNICALL JVM_NanoTime(JNIEnv *jni, jclass system);

static void JNICALL bind_method(jvmtiEnv *unused, JNIEnv *jni, jthread thread, jmethodID method,
                                void *address, void **new_address)
{
    (void)unused, (void)jni, (void)thread, (void)method;
    const union {
        nano_time_function *function;
        void *address;
    } real = {JVM_NanoTime}, own = {nano_time};
    if (address == real.address) {
        *new_address = own.address;
    }
}

/* The JVM's collectors and compilers are not announced. */
static void JNICALL start_thread(jvmtiEnv *unused, JNIEnv *jni, jthread thread)
{
    (void)unused, (void)jni, (void)thread;
    gamehost_pin_program_thread();
}

/* NOLINTNEXTLINE(readability-non-const-parameter): jvmti.h declares it so. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *machine, char *options, void *reserved)
{
    (void)options, (void)reserved;
    const char *text = getenv(SEED_VARIABLE);
    const jvmtiCapabilities wanted = {.can_generate_native_method_bind_events = 1};
    const jvmtiEventCallbacks callbacks = {.NativeMethodBind = bind_method,
                                           .ThreadStart = start_thread};
    if (!text || tools) {
        return JNI_OK; /* A launcher that starts itself again names the agent twice. */
    }
    seed = (jlong)strtoull(text, NULL, 10);
    gamehost_pin_program_thread(); /* This one goes on to run main(). */
    const bool has_failed =
        (*machine)->GetEnv(machine, (void **)&tools, JVMTI_VERSION_1_0) ||
        (*tools)->AddCapabilities(tools, &wanted) ||
        (*tools)->SetEventCallbacks(tools, &callbacks, sizeof callbacks) ||
        (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND,
                                           NULL) ||
        (*tools)->SetEventNotificationMode(tools, JVMTI_ENABLE, JVMTI_EVENT_THREAD_START, NULL);
    return has_failed ? JNI_ERR : JNI_OK;
}
