// Measures the serial share of a world's steps: the part of their work that no number of threads could share.
// It poses as a job system, but runs the tasks on the calling thread, and times them.
#pragma once

#include "gai/gai.h"

namespace gai::tools {

class SerialShare {
 public:
  using Clock = double (*)();  // in seconds

  explicit SerialShare(Clock now) : now_(now) {}
  SerialShare(const SerialShare&) = delete;
  SerialShare& operator=(const SerialShare&) = delete;

  // For the world's definition.
  gai_jobs jobs() { return {run_tasks, this, 2}; }

  template <typename Step>
  void time(const Step& step) {
    const double in_tasks_before = all_tasks_;
    const double start = now_();
    step();
    seconds_ += now_() - start;
    in_tasks_ += all_tasks_ - in_tasks_before;
    ++steps_;
  }

  int steps() const { return steps_; }
  double seconds() const { return seconds_; }
  double percent() const { return seconds_ > 0 ? 100 * (1 - (in_tasks_ / seconds_)) : 100; }

 private:
  static void run_tasks(void* user, uint32_t count, gai_task* task, void* context) {
    SerialShare& self = *static_cast<SerialShare*>(user);
    const double start = self.now_();
    for (uint32_t index = 0; index < count; ++index) task(context, index);
    if (count > 1) self.all_tasks_ += self.now_() - start;
  }

  Clock now_;
  int steps_ = 0;
  double seconds_ = 0;
  double in_tasks_ = 0;
  double all_tasks_ = 0;  // also outside `time`
};

}  // namespace gai::tools
