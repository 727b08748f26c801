// The calls of <gai/live.h>.
#include "runtime/live/session.h"

using namespace gai::api;

gai_live_def gai_default_live_def() {
  return {.timeout_ms = 5000, .max_bytes = GAI_LIVE_DEFAULT_BYTES, .internal = kDefMark<gai_live_def>};
}

gai_status gai_live_start(gai_world* world, const gai_live_def* def) {
  return with_started_world(world, [&] {
    const gai_live_def chosen =
        def != nullptr ? checked_def(def, "gai_default_live_def") : gai_default_live_def();
    if (world->live != nullptr) refuse(GAI_ERROR_STATE, "the world is served already");
    if (chosen.port > UINT16_MAX) refuse(GAI_ERROR_ARGUMENT, "there is no port %u", chosen.port);
    if (chosen.timeout_ms == 0) refuse(GAI_ERROR_ARGUMENT, "`timeout_ms` must be above 0");
    if (chosen.max_bytes < GAI_LIVE_LEAST_BYTES || chosen.max_bytes > GAI_LIVE_MOST_BYTES) {
      refuse(GAI_ERROR_ARGUMENT, "the recorded past takes from %d to %d bytes, not %zu", GAI_LIVE_LEAST_BYTES,
             GAI_LIVE_MOST_BYTES, chosen.max_bytes);
    }
    world->live = {new gai::live::Session(*world, chosen),
                   [](gai::live::Session* session) { delete session; }};
  });
}

gai_status gai_live_stop(gai_world* world) {
  return with_world(world, [&] { world->live.reset(); });
}

const char* gai_live_address(const gai_world* world) {
  return world != nullptr && world->live != nullptr ? world->live->address().c_str() : "";
}

bool gai_live_poll(gai_world* world) {
  return world == nullptr || world->live == nullptr || world->live->poll();
}

gai_status gai_live_show_message(gai_world* world, const char* text) {
  return with_world(world, [&] {
    if (world->live != nullptr) world->live->show_message(text != nullptr ? text : "");
  });
}
