// What the server lets in, and that no browser can hold up the game.
#include <chrono>
#include <thread>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include "tests/unit/live/viewer.h"

namespace gai::test {
namespace {

const Module& counter() {
  static const Module module =
      module_of("cell Clock { var n = 0; update { next n += 1 } }\nspawn Clock clock {}");
  return module;
}

TEST(LiveServer, AnswersOnlyItsOwnPage) {
  World world = started(counter());
  Viewer viewer(world);
  EXPECT_THAT(gai_live_address(world.get()), testing::MatchesRegex("http://127.0.0.1:[0-9]+/[0-9a-f]{32}/"));
  const auto get = [&](const std::string& path, const std::string& host) {
    return viewer.exchange("GET " + path + " HTTP/1.1\r\nHost: " + host + "\r\n\r\n");
  };
  EXPECT_THAT(get(viewer.root(), viewer.host()).body, testing::HasSubstr("<title>GAI inspector"));
  EXPECT_EQ(get(viewer.root(), "localhost:1234").status, 200);
  EXPECT_EQ(get("/", viewer.host()).status, 403);
  EXPECT_EQ(get("/" + std::string(32, '0') + "/", viewer.host()).status, 403);
  EXPECT_EQ(get(viewer.root() + "other", viewer.host()).status, 404);
  EXPECT_EQ(get(viewer.root() + "request?do=pause", viewer.host()).status, 404);
  for (const char* host : {"example.test", "127.0.0.1.example.test", "localhost.example.test:80"})
    EXPECT_EQ(get(viewer.root(), host).status, 403) << host;
  EXPECT_EQ(viewer.exchange("GET " + viewer.root() + " HTTP/1.0\r\n\r\n").status, 403);

  const auto pause_from = [&](const std::string& origin) {
    return viewer.exchange(viewer.request_text({{"do", "pause"}}, "Origin: " + origin + "\r\n")).status;
  };
  for (const char* origin : {"http://example.test", "null", "http://127.0.0.1:1"})
    EXPECT_EQ(pause_from(origin), 403) << origin;
  EXPECT_TRUE(gai_live_poll(world.get()));
  EXPECT_EQ(pause_from("http://" + viewer.host()), 200);
  EXPECT_FALSE(gai_live_poll(world.get()));
}

TEST(LiveServer, RefusesLargeAndOddRequests) {
  World world = started(counter());
  Viewer viewer(world);
  const std::string start = "POST " + viewer.root() + "request HTTP/1.1\r\nHost: " + viewer.host() + "\r\n";
  EXPECT_EQ(viewer.exchange(start + "Content-Length: 65537\r\n\r\n").status, 413);
  EXPECT_EQ(viewer.exchange(start + "Transfer-Encoding: chunked\r\n\r\n0\r\n\r\n").status, 411);
  EXPECT_NE(viewer.exchange(viewer.request_text({{"do", "pause"}}, "X: " + std::string(20000, 'x') + "\r\n"))
                .status,
            200);
  EXPECT_EQ(viewer.command({{"do", "dance"}}), "there is no request `dance`");
  EXPECT_TRUE(gai_live_poll(world.get()));
}

TEST(LiveServer, GoesOnBesideStalledBrowsersAndAfterOneHasLeft) {
  World world = started(counter());
  Viewer viewer(world, 300);
  const int half_sent = viewer.open("POST " + viewer.root() + "request HTTP/1.1\r\nHo");
  const int never_read = viewer.open(viewer.request_text({{"do", "view"}, {"recording", "1"}}));
  EXPECT_EQ(viewer.play(200), 200);
  close(half_sent);
  close(never_read);

  ASSERT_EQ(viewer.command({{"do", "pause"}}), "");
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!gai_live_poll(world.get()) && std::chrono::steady_clock::now() < deadline)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_EQ(viewer.play(3), 3);
}

TEST(LiveServer, ChecksItsCalls) {
  World world(counter());
  EXPECT_EQ(gai_live_start(world.get(), nullptr), GAI_ERROR_STATE);
  world.start();
  EXPECT_STREQ(gai_live_address(world.get()), "");
  EXPECT_TRUE(gai_live_poll(world.get()));
  const char* name = "Nobody";
  gai_live_def def = gai_default_live_def();
  def.names = &name;
  def.name_count = 1;
  EXPECT_EQ(gai_live_start(world.get(), &def), GAI_ERROR_NOT_FOUND);

  const Viewer viewer(world);
  EXPECT_EQ(gai_live_start(world.get(), nullptr), GAI_ERROR_STATE);
  World other = started(counter());
  def = gai_default_live_def();
  def.port = viewer.port();
  EXPECT_EQ(gai_live_start(other.get(), &def), GAI_ERROR_FILE);
  EXPECT_NE(Viewer(other).root(), viewer.root());
}

}  // namespace
}  // namespace gai::test
