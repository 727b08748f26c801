// Brains, as the host steers and watches them: its own actions, pausing, the budget of decisions, and the
// reasons for what a cell does.
#pragma once

#include "gai/module.h"

// The host takes over every `extern action` of that name, from its next start on. `signature` is as for
// gai_find_signal, such as "(point3, float)". If cell types differ in it, give each, with `|` between them.
// While an action is bound, a reload that removes it or changes its signature is refused. Both may be called
// before the start.
GAI_API gai_status gai_bind_action(gai_world* world, const char* name, const char* signature);
GAI_API gai_status gai_unbind_action(gai_world* world, const char* name);

// Names one run of an action. It is never 0.
typedef struct gai_token {
  uint64_t id;
} gai_token;

typedef enum gai_action_event_kind {
  GAI_ACTION_START = 0,  // the action runs until the host answers its token
  GAI_ACTION_CANCEL = 1  // it has ended without an answer; its cell may be gone
} gai_action_event_kind;

typedef struct gai_action_event {
  gai_action_event_kind kind;
  const char* name;
  gai_token token;
  gai_cell cell;
  gai_value arguments;  // of a start, a struct; of a cancel, all null
  int32_t iteration;
  gai_value bindings;  // of a start, a struct of the action's `for` bindings; all null if it has none
} gai_action_event;

typedef struct gai_action_events {
  const gai_action_event* items;
  size_t count;
} gai_action_events;

// Those of the latest step, valid until the next. A cell may have several actions open, and its cancels come
// before its starts. The cancel for a cell that the host has despawned comes with the next step.
GAI_API gai_action_events gai_world_action_events(const gai_world* world);

typedef enum gai_answer { GAI_ANSWER_DONE = 0, GAI_ANSWER_FAILED = 1 } gai_answer;

// The brain acts on it in the next step. An answer that is late, or a second one, is ignored and is no error.
GAI_API gai_status gai_answer_action(gai_world* world, gai_token token, gai_answer answer);

// A paused brain neither decides nor acts, and keeps its action and its claims. The cell's updates and
// handlers go on, but the brain's durations, rests and retries stand still. A decision is due as it resumes.
// Pausing a cell without a brain does nothing.
GAI_API gai_status gai_pause_brain(gai_world* world, gai_cell cell, bool paused);

// At most so many cells decide in an iteration; 0, the default, is no limit. The others wait their turn while
// their actions go on. Like the seed, it is part of what a run's outcome depends on.
GAI_API gai_status gai_set_decision_budget(gai_world* world, int32_t decisions);

// How much work all cells together may spend on planning in an iteration; 0 is no limit. A unit takes about
// 4 ns, so the default is about 4 ms of one core. A search that does not fit goes on in later iterations.
// Like the seed, the budget is part of what a run's outcome depends on.
#define GAI_DEFAULT_PLANNING_BUDGET 1000000
GAI_API gai_status gai_set_planning_budget(gai_world* world, int64_t work);

// Each name is empty if there is none, and lasts as long as the world's module.
typedef struct gai_channel_status {
  const char* name;
  const char* pursuing;  // the running goal, choice or work
  const char* doing;     // the innermost running action, in the first branch that has one
  // All the running actions, in source order, each before its steps.
  const char* const* actions;
  size_t action_count;
} gai_channel_status;

typedef struct gai_brain_status {
  const char* pursuing;  // this and `doing` are those of the channel `main`
  const char* doing;
  const char* last_action;
  bool paused;
  // `main` is the first. These arrays are valid until the next call of gai_get_brain_status.
  const gai_channel_status* channels;
  size_t channel_count;
} gai_brain_status;

GAI_API gai_status gai_get_brain_status(gai_world* world, gai_cell cell, gai_brain_status* status);

// The sum of the amounts that brains hold on the cell, as `claimed(c, #tag)` gives it. `tag` has no `#`, and
// null stands for the claims without one.
GAI_API gai_status gai_get_claimed(gai_world* world, gai_cell cell, const char* tag, int32_t* amount);

// Why the cell does what it does: as `explain(c)` prints it, or with GAI_FORMAT_JSON as one object. It
// changes nothing in the world. `*text` is valid until the next call of this or of a gai_format function.
GAI_API gai_status gai_explain(gai_world* world, gai_cell cell, gai_format format, const char** text);

typedef enum gai_log_channel {
  GAI_LOG_BRAIN = 1,   // switches of option and action
  GAI_LOG_PLANNER = 2  // the steps of each search
} gai_log_channel;

typedef struct gai_log_line {
  const char* text;  // begins with its cell's name, and has no line end
  gai_log_channel channel;
  gai_cell cell;
  int32_t iteration;
} gai_log_line;

// Is called during a step, on the stepping thread, with the cells in spawn order. The world is busy
// meanwhile.
typedef void gai_log_fn(void* user, const gai_log_line* line);

// `channels` is a sum of gai_log_channel; 0 turns logging off.
GAI_API gai_status gai_set_log(gai_world* world, uint32_t channels, gai_log_fn* function, void* user);
