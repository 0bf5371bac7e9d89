#include "pick.h"

/* The most tasks of one queue that are under way at once. It bounds the scans below. */
enum { WINDOW = 256 };

/* One pick in this many takes any started task, and not the newest. */
enum { ANY_TASK_ODDS = 4 };

static bool waits_are_over(const struct task *task)
{
    for (uint32_t i = 0; i < task->wait_count; i++) {
        if (!task->waits[i]->is_signalled)
            return false;
    }
    return true;
}

struct batch pick_in_order(struct lane *lanes)
{
    struct lane *oldest = NULL;
    for (struct lane *lane = lanes; lane; lane = lane->next) {
        if (lane->first && waits_are_over(lane->first) &&
            (!oldest || lane->first->number < oldest->first->number))
            oldest = lane;
    }
    if (!oldest)
        return (struct batch){0};

    /* Events change only between batches, so a task that resets or reads one runs alone. */
    struct batch batch = {.lane = oldest, .link = &oldest->first, .count = 1};
    for (const struct task *task = oldest->first; batch.count < WINDOW; batch.count++) {
        const struct task *next = task->next;
        if (!next || task->subject || next->subject || !waits_are_over(next))
            break;
        task = next;
    }
    return batch;
}

/* A linear congruential generator with Knuth's constants. Its high bits are the good ones. */
uint32_t pick_number(uint64_t *random_state, uint32_t count)
{
    *random_state = *random_state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)((*random_state >> 32) * count >> 32);
}

static struct batch only(struct lane *lane, struct task **link)
{
    return (struct batch){.lane = lane, .link = link, .count = 1};
}

/* Starts a lane's tasks until one must wait, and stops early at one that is to finish at once. */
static struct batch start_tasks(struct lane *lane)
{
    struct task **link = &lane->first;
    for (uint32_t i = 0; *link && i < WINDOW; i++, link = &(*link)->next) {
        struct task *task = *link;
        if (!task->has_started && ((task->is_after_all && i > 0) || !waits_are_over(task)))
            break;
        task->has_started = true;
        if (task->is_hurried || task->recorded->command.kind != COMMAND_WORK)
            return only(lane, link);
    }
    return (struct batch){0};
}

struct batch pick_awkwardly(struct lane *lanes, bool on_demand, uint64_t *random_state)
{
    for (struct lane *lane = lanes; lane; lane = lane->next) {
        struct batch due = start_tasks(lane);
        if (due.count)
            return due;
    }
    if (!on_demand)
        return (struct batch){0};

    const bool takes_any = pick_number(random_state, ANY_TASK_ODDS) == 0;
    struct batch chosen = {0};
    uint32_t seen = 0;
    for (struct lane *lane = lanes; lane; lane = lane->next) {
        for (struct task **link = &lane->first; *link && (*link)->has_started;
             link = &(*link)->next) {
            seen++;
            if (seen == 1 || (takes_any ? pick_number(random_state, seen) == 0
                                        : (*link)->number > (*chosen.link)->number))
                chosen = only(lane, link);
        }
    }
    return chosen;
}
