#include "schedule.h"
#include "device.h"
#include "pick.h"

#include <pthread.h>
#include <time.h>

/* In the awkward order, one task in HURRY_ODDS runs as early as it may, which shows a missing wait
 * for the host. One poll in POLL_ODDS finishes a task, so that a polling loop ends. And held work
 * runs when nothing has been submitted for QUIET_NANOSECONDS, as the host may be watching memory.
 */
enum { HURRY_ODDS = 8, POLL_ODDS = 4, QUIET_NANOSECONDS = 200000000 };

/* What a thread waits for: an occurrence, or else the tasks so far of a lane or of a context. */
struct goal {
    const struct occurrence *occurrence;
    const struct lane *lane;
    ze_context_handle_t context;
    uint64_t last_number;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;    /* wakes the clients' threads */
static pthread_cond_t unattended = PTHREAD_COND_INITIALIZER; /* wakes the schedule's thread */
static struct lane *lanes;
static uint64_t last_number, unfinished, random_state;
static bool is_running, has_thread;

static bool is_awkward(void)
{
    return awkward_seed != 0;
}

static void finish_first(const struct batch *batch)
{
    struct task *task = *batch->link;
    if (task->recorded->command.kind == COMMAND_RESET)
        task->subject->is_signalled = false;
    if (task->signal) {
        task->signal->is_signalled = true;
        task->signal->time = task->time;
    }
    *batch->link = task->next;
    if (!task->next)
        batch->lane->tail = batch->link;
    task_free(task);
    unfinished--;
}

/* Runs one batch, with the lock released meanwhile. False if this thread found nothing to run. */
static bool step(bool on_demand)
{
    if (is_running)
        return false;
    const struct batch batch =
        is_awkward() ? pick_awkwardly(lanes, on_demand, &random_state) : pick_in_order(lanes);
    if (!batch.count)
        return false;
    struct task *first = *batch.link;
    if (first->subject)
        first->run.subject_time = first->subject->time;

    is_running = true;
    pthread_mutex_unlock(&lock);
    tasks_run(first, batch.count, batch.lane->status);
    pthread_mutex_lock(&lock);
    is_running = false;

    for (uint32_t i = 0; i < batch.count && *batch.link; i++)
        finish_first(&batch);
    pthread_cond_broadcast(&changed);
    return true;
}

/* Ends a client's call. The awkward order takes its steps on the caller's thread, so that a seed
 * gives a program with one thread the same order every time. */
static void leave(void)
{
    while (is_awkward() && step(false))
        continue;
    if (unfinished)
        pthread_cond_signal(&unattended);
    pthread_mutex_unlock(&lock);
}

static struct timespec deadline_after(uint64_t nanoseconds)
{
    const uint64_t second = 1000000000;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t fraction = now.tv_nsec + nanoseconds % second;
    return (struct timespec){.tv_sec =
                                 now.tv_sec + (time_t)(nanoseconds / second + fraction / second),
                             .tv_nsec = (long)(fraction % second)};
}

static void run_when_quiet(void)
{
    const uint64_t last_seen = last_number;
    const struct timespec deadline = deadline_after(QUIET_NANOSECONDS);
    while (last_number == last_seen && pthread_cond_timedwait(&unattended, &lock, &deadline) == 0)
        continue;
    while (last_number == last_seen && step(true))
        continue;
}

static void *attend(void *unused)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        if (is_awkward() && unfinished)
            run_when_quiet();
        else if (!step(true))
            pthread_cond_wait(&unattended, &lock);
    }
    return NULL;
}

static bool is_met(const struct goal *goal)
{
    if (goal->occurrence)
        return goal->occurrence->is_signalled;
    for (const struct lane *lane = lanes; lane; lane = lane->next) {
        if ((lane == goal->lane || lane->context == goal->context) && lane->first &&
            lane->first->number <= goal->last_number)
            return false;
    }
    return true;
}

static bool reach(struct goal goal, uint64_t timeout)
{
    goal.last_number = last_number;
    if (timeout == 0) {
        if (is_awkward() && !is_met(&goal) && pick_number(&random_state, POLL_ODDS) == 0)
            step(true);
        return is_met(&goal);
    }
    /* A batch may outlast a timeout, so a thread that has one leaves the work to others if it can.
     */
    const bool helps = timeout == UINT64_MAX || is_awkward();
    const struct timespec deadline = deadline_after(timeout);
    for (bool expired = false; !is_met(&goal) && !expired;) {
        if (helps && step(true))
            continue;
        if (timeout == UINT64_MAX)
            pthread_cond_wait(&changed, &lock);
        else
            expired = pthread_cond_timedwait(&changed, &lock, &deadline) != 0;
    }
    return is_met(&goal);
}

bool schedule_add_lane(struct lane *lane)
{
    pthread_mutex_lock(&lock);
    pthread_t thread;
    if (!has_thread && pthread_create(&thread, NULL, attend, NULL) == 0) {
        pthread_detach(thread);
        has_thread = true;
        random_state = awkward_seed;
    }
    const bool is_added = has_thread;
    if (is_added) {
        lane->tail = &lane->first;
        lane->next = lanes;
        lanes = lane;
    }
    pthread_mutex_unlock(&lock);
    return is_added;
}

void schedule_remove_lane(struct lane *lane)
{
    pthread_mutex_lock(&lock);
    struct lane **link = &lanes;
    while (*link != lane)
        link = &(*link)->next;
    *link = lane->next;
    pthread_mutex_unlock(&lock);
}

void schedule_submit(struct lane *lane, struct task *first, bool is_synchronous)
{
    pthread_mutex_lock(&lock);
    *lane->tail = first;
    for (struct task *task = first; task; task = task->next) {
        task->number = ++last_number;
        task->is_hurried = pick_number(&random_state, HURRY_ODDS) == 0;
        task->run.context = lane->context;
        lane->tail = &task->next;
        unfinished++;
    }
    /* A thread that waits for an event may need these tasks. */
    pthread_cond_broadcast(&changed);
    if (is_synchronous)
        reach((struct goal){.lane = lane}, UINT64_MAX);
    leave();
}

bool schedule_wait_for_lane(struct lane *lane, uint64_t timeout)
{
    pthread_mutex_lock(&lock);
    bool is_reached = reach((struct goal){.lane = lane}, timeout);
    leave();
    return is_reached;
}

bool schedule_wait_for_signal(struct occurrence *occurrence, uint64_t timeout,
                              ze_kernel_timestamp_data_t *time)
{
    pthread_mutex_lock(&lock);
    bool is_reached = reach((struct goal){.occurrence = occurrence}, timeout);
    if (time)
        *time = occurrence->time;
    leave();
    return is_reached;
}

void schedule_wait_for_context(ze_context_handle_t context)
{
    pthread_mutex_lock(&lock);
    reach((struct goal){.context = context}, UINT64_MAX);
    leave();
}

void schedule_catch_up(void)
{
    pthread_mutex_lock(&lock);
    while (is_awkward() && (is_running || step(true))) {
        if (is_running)
            pthread_cond_wait(&changed, &lock);
    }
    leave();
}

void schedule_set_signal(struct occurrence *occurrence, bool is_signalled)
{
    pthread_mutex_lock(&lock);
    occurrence->is_signalled = is_signalled;
    occurrence->time = (ze_kernel_timestamp_data_t){0};
    pthread_cond_broadcast(&changed);
    leave();
}
