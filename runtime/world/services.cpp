#include "runtime/world/services.h"

#include "runtime/abi/clock.h"
#include "runtime/world/cpu.h"
#include "runtime/world/timer.h"
#include "runtime/world/worker.h"

namespace gai::runtime {
namespace {

uint32_t serve_timer_due(abi::Context* context, abi::Timer* timer, uint64_t serial, float interval,
                         float* dt) {
  Worker& worker = Worker::of(context);
  if (interval != worker.interval) {
    worker.interval = interval;
    worker.interval_microseconds = abi::microseconds(interval);
  }
  const abi::View& view = *worker.view;
  int64_t since = 0;
  if (!advance_timer(*timer, serial, worker.interval_microseconds, view.time, view.dt_microseconds, since))
    return 0;
  *dt = static_cast<float>(static_cast<double>(since) / 1e6);
  return 1;
}

}  // namespace

abi::Services world_services() {
  abi::Services services{};
  services.begin_turn = [](abi::Context* context, int32_t row) { Worker::of(context).begin_turn(row); };
  services.drop_effects = [](abi::Context* context) {
    Worker& worker = Worker::of(context);
    worker.log.truncate(worker.turn_start);
  };
  services.timer_due = serve_timer_due;
  services.shorten_timer = [](abi::Context* context, abi::Timer* timer, uint64_t serial, float interval) {
    shorten_timer(*timer, serial, abi::microseconds(interval), context->view->time);
  };
  services.vectors = usable_vectors();
  add_value_services(services);
  add_query_services(services);
  add_lane_query_services(services);
  add_graph_services(services);
  add_effect_services(services);
  add_host_services(services);
  return services;
}

}  // namespace gai::runtime
