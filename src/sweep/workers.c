#include "sweep/workers.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"

typedef struct {
    int device, threads;
    Task *task; /* NULL while it is idle */
    pid_t process;
    int log; /* a file in memory, which takes all that it prints */
    double began, told;
    bool is_retired;
} Worker;

/* Starts as {0}. Each list of words has a zero after every one. */
typedef struct {
    Text arguments, environment, folder;
    char **argument_list, **environment_list;
} Launch;

Workers workers_find(const Sweep *sweep)
{
    const Job *job = sweep->job;
    const Binding *binding = &job->binding;
    Workers workers = {.count = 1, .are_on_gpus = binding->own.device.is_gpu};
    DeviceList list;
    Error unused;
    const bool is_pinned = getenv("OMP_PROC_BIND") || getenv("OMP_PLACES"); /* all would inherit one core */
    if (!sweep->request->program || job->comm->size > 1 || is_pinned)
        return workers;
    if (binding->backend == BACKEND_CPU)
        workers.count = binding->own.threads;
    else if (workers.are_on_gpus &&
             device_list(binding->backend, job->config->platform, &list, &unused) == STATUS_OK)
        workers.count = device_map_choices(&list, job->config, workers.devices);
    const int64_t fitting = memory_available() / size_sum(sweep->host_bytes, memory_peak() + 1);
    workers.count = (int)size_max(size_min(workers.count, fitting), 1);
    return workers;
}

static void add_word(Text *words, const char *start, const char *end)
{
    text_append(words, "%s", start);
    text_append_bytes(words, end, strlen(end) + 1);
}

static void write_arguments(const Sweep *sweep, const Worker *worker, const RunConfig *config, Text *words)
{
    const Task *task = worker->task;
    char number[48];
    add_word(words, "squall", "");
    add_word(words, "run", "");
    add_word(words, "--out=", sweep_absolute_folder(sweep, task->point, task->grid).text);
    add_word(words, "--backend=", backend_name(config->backend));
    snprintf(number, sizeof number, "%d", worker->device);
    add_word(words, "--devices=", number);
    if (config->platform)
        add_word(words, "--platform=", config->platform);
    if (config->resume || config->overwrite)
        add_word(words, config->resume ? "--resume" : "--overwrite", "");
    snprintf(number, sizeof number, "%.3fs", config->wall_time);
    if (config->wall_time > 0)
        add_word(words, "--wall-time=", number);
    for (int i = 0; i < config->override_count; i++)
        add_word(words, "--set=", config->overrides[i]);
    add_word(words, "--", "");
    add_word(words, config->case_text ? "-" : config->case_path, "");
}

static Status list_words(const Text *words, char ***list, Error *error)
{
    TRY(text_check(words, error));
    TRY(ALLOCATE(*list, words->length + 1, error));
    char **next = *list;
    for (int64_t at = 0; at < words->length; at += (int64_t)strlen(words->data + at) + 1)
        *next++ = words->data + at;
    return STATUS_OK;
}

/* The case comes as it was read, since its file may have changed. Its paths are relative to its folder. */
static Status prepare(const Sweep *sweep, const Worker *worker, const RunConfig *config, Launch *launch,
                      Error *error)
{
    static const char threads[] = "OMP_NUM_THREADS=";
    const char *slash = config->case_text ? strrchr(config->case_path, '/') : NULL;
    text_append(&launch->folder, "%.*s.", slash ? (int)(slash + 1 - config->case_path) : 0,
                config->case_path);
    TRY(text_check(&launch->folder, error));
    write_arguments(sweep, worker, config, &launch->arguments);
    for (char **setting = environ; *setting; setting++)
        if (strncmp(*setting, threads, strlen(threads)) != 0)
            add_word(&launch->environment, *setting, "");
    text_append(&launch->environment, "%s%d%c", threads, worker->threads, '\0');
    TRY(list_words(&launch->arguments, &launch->argument_list, error));
    return list_words(&launch->environment, &launch->environment_list, error);
}

/* In the child, which must not outlive a parent that is killed. */
static _Noreturn void become_run(const char *program, const Launch *launch, pid_t parent, int input, int log)
{
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && getppid() == parent && chdir(launch->folder.data) == 0 &&
        dup2(input, STDIN_FILENO) >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0)
        execve(program, launch->argument_list, launch->environment_list);
    _exit(STATUS_FAULT);
}

static Status spawn(const Sweep *sweep, Worker *worker, const Launch *launch, Error *error)
{
    const Text *text = &sweep->job->case_text;
    const pid_t parent = getpid();
    const int input = memfd_create("case", MFD_CLOEXEC);
    worker->log = memfd_create("log", MFD_CLOEXEC);
    const bool is_ready =
        input >= 0 && worker->log >= 0 && pwrite(input, text->data, (size_t)text->length, 0) == text->length;
    worker->process = is_ready ? fork() : -1;
    if (worker->process == 0)
        become_run(sweep->request->program, launch, parent, input, worker->log);
    const int cause = errno;
    if (input >= 0)
        close(input);
    if (worker->process > 0)
        return STATUS_OK;
    if (worker->log >= 0)
        close(worker->log);
    return FAIL(error, STATUS_FAULT, "cannot start a process for a run: %s", strerror(cause));
}

static Status start(Sweep *sweep, Worker *worker, Task *task, Error *error)
{
    TaskSetup setup = {0};
    Launch launch = {0};
    worker->task = task;
    worker->began = worker->told = clock_seconds();
    sweep->has_begun = true;
    Status status = task_set_up(sweep, *task, &setup, error);
    if (status == STATUS_OK)
        status = prepare(sweep, worker, &setup.config, &launch, error);
    if (status == STATUS_OK)
        status = spawn(sweep, worker, &launch, error);
    if (status != STATUS_OK)
        worker->task = NULL;
    text_free(&launch.arguments);
    text_free(&launch.environment);
    text_free(&launch.folder);
    free(launch.argument_list);
    free(launch.environment_list);
    task_free_setup(&setup);
    return status;
}

/* What follows `start` on the last line to have it, or "". */
static Error find_in_log(const Worker *worker, const char *start)
{
    char tail[2 * sizeof(Error)] = "";
    const off_t length = lseek(worker->log, 0, SEEK_END), most = sizeof tail - 1;
    Error found = {""};
    if (pread(worker->log, tail, (size_t)most, length > most ? length - most : 0) > 0)
        for (const char *at = tail; (at = strstr(at, start));) {
            at += strlen(start);
            error_format(&found, "%.*s", (int)strcspn(at, "\n"), at);
        }
    return found;
}

/* A worker with a fault takes no more tasks, since a lost device would fail them all. */
static void finish(Sweep *sweep, Worker *worker, int ending)
{
    Task *task = worker->task;
    Error cause = find_in_log(worker, "squall: ");
    if (WIFSIGNALED(ending))
        error_format(&cause, "its process ended with the signal '%s'", strsignal(WTERMSIG(ending)));
    else if (!*cause.message)
        error_format(&cause, "its process ended with status %d", WEXITSTATUS(ending));
    task->outcome = task_outcome_of(WIFEXITED(ending) ? (Status)WEXITSTATUS(ending) : STATUS_FAULT);
    task_tell_end(sweep, *task, clock_seconds() - worker->began, cause.message);
    if (task->outcome >= RUN_REFUSED)
        sweep->failure = cause;
    close(worker->log);
    worker->is_retired = task->outcome == RUN_FAULTY;
    worker->task = NULL;
}

/* Gives whether its run has stopped early. */
static bool attend(Sweep *sweep, Worker *worker, bool must_stop)
{
    const Task *task = worker->task;
    int ending = W_EXITCODE(STATUS_FAULT, 0);
    if (waitpid(worker->process, &ending, WNOHANG) != 0) {
        finish(sweep, worker, ending);
        return task->outcome == RUN_STOPPED;
    }
    if (must_stop)
        kill(worker->process, SIGUSR1);
    if (task_is_progress_due(worker->began, &worker->told) && *find_in_log(worker, "\nstep ").message)
        message(sweep->job->messenger, MESSAGE_INFO, "%s: step %s\n",
                sweep_name(sweep, task->point, task->grid).text, find_in_log(worker, "\nstep ").message);
    return false;
}

static void tell_begin(const Sweep *sweep, const Workers *workers, const Worker *worker)
{
    char where[32];
    if (workers->are_on_gpus)
        snprintf(where, sizeof where, " on GPU %d", worker->device);
    else
        snprintf(where, sizeof where, " on %d thread%s", worker->threads, worker->threads > 1 ? "s" : "");
    task_tell_begin(sweep, *worker->task, where);
}

Status workers_run(Sweep *sweep, const Workers *workers, Task *tasks, int task_count, int worker_count,
                   Error *error)
{
    const int threads = sweep->job->binding.own.threads;
    Worker *all;
    TRY(ALLOCATE(all, worker_count, error));
    for (int i = 0; i < worker_count; i++)
        all[i] = (Worker){.device = workers->are_on_gpus ? workers->devices[i] : 0,
                          .threads = (int)size_max((threads + worker_count - 1 - i) / worker_count, 1)};
    Status status = STATUS_OK;
    bool must_stop = false;
    for (int next = 0, busy = 1; busy > 0;) {
        must_stop |= task_poll_stop(sweep) != 0;
        busy = 0;
        for (Worker *worker = all; worker < all + worker_count; worker++) {
            if (worker->task)
                must_stop |= attend(sweep, worker, must_stop);
            if (!worker->task && !worker->is_retired && !must_stop && status == STATUS_OK &&
                next < task_count && task_has_time(sweep, tasks[next]) &&
                (status = start(sweep, worker, &tasks[next++], error)) == STATUS_OK)
                tell_begin(sweep, workers, worker);
            busy += worker->task != NULL;
        }
        nanosleep(&(struct timespec){.tv_nsec = busy > 0 ? 50000000 : 0}, NULL);
    }
    free(all);
    return status;
}
