// Lets a command that runs until Ctrl-C finish what it is writing.
#pragma once

namespace gai::tools {

// While one lives, SIGINT and SIGTERM only ask the command to end. A second signal ends the process.
class StopRequest {
 public:
  StopRequest();
  StopRequest(const StopRequest&) = delete;
  StopRequest& operator=(const StopRequest&) = delete;
  ~StopRequest();

  bool is_made() const;
};

}  // namespace gai::tools
