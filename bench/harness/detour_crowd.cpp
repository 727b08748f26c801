#include "bench/harness/detour_crowd.h"

#ifdef GAI_HAS_DETOUR

#include <algorithm>
#include <array>
#include <stdexcept>

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include "bench/workloads/workload.h"

namespace gai::bench {
namespace {

// As a Walker's defaults
constexpr float kAgentRadius = 0.3F;
constexpr float kAgentSpeed = 2;
constexpr float kAgentHeight = 2;
// Eroding the floor by one voxel then takes off about a radius.
constexpr int kVoxelsPerTile = 3;
constexpr float kVoxel = 1.0F / kVoxelsPerTile;
constexpr int kHeadroom = 6;

template <auto Allocate, auto Free>
auto make_owned() {
  return std::unique_ptr<std::remove_pointer_t<decltype(Allocate())>, decltype(Free)>(Allocate(), Free);
}

void require_of_recast(bool has_worked) {
  if (!has_worked) throw std::runtime_error("Recast or Detour has refused a call");
}

void lay_floor(rcContext& context, const TileMap& map, rcHeightfield& field) {
  const int side = map.side * kVoxelsPerTile;
  const float far_edge = static_cast<float>(map.side) - 0.5F;
  const std::array<float, 3> low{-0.5F, -kVoxel, -0.5F};
  const std::array<float, 3> high{far_edge, 2 * kAgentHeight, far_edge};
  require_of_recast(
      rcCreateHeightfield(&context, field, side, side, low.data(), high.data(), kVoxel, kVoxel));
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (map.is_wall(x / kVoxelsPerTile, y / kVoxelsPerTile)) continue;
      require_of_recast(rcAddSpan(&context, field, x, y, 0, 1, RC_WALKABLE_AREA, 1));
    }
  }
}

void build_polygons(const TileMap& map, rcPolyMesh& polygons) {
  rcContext context(false);
  const auto field = make_owned<rcAllocHeightfield, rcFreeHeightField>();
  const auto floor = make_owned<rcAllocCompactHeightfield, rcFreeCompactHeightfield>();
  const auto contours = make_owned<rcAllocContourSet, rcFreeContourSet>();
  lay_floor(context, map, *field);
  require_of_recast(rcBuildCompactHeightfield(&context, kHeadroom, 1, *field, *floor) &&
                    rcErodeWalkableArea(&context, 1, *floor) && rcBuildDistanceField(&context, *floor) &&
                    rcBuildRegions(&context, *floor, 0, 8, 400) &&
                    rcBuildContours(&context, *floor, 1.3F, 0, *contours) &&
                    rcBuildPolyMesh(&context, *contours, DT_VERTS_PER_POLYGON, polygons));
}

void build_mesh(const TileMap& map, dtNavMesh& mesh) {
  const auto polygons = make_owned<rcAllocPolyMesh, rcFreePolyMesh>();
  build_polygons(map, *polygons);
  std::fill_n(polygons->flags, polygons->npolys, 1);
  dtNavMeshCreateParams params{};
  params.verts = polygons->verts;
  params.vertCount = polygons->nverts;
  params.polys = polygons->polys;
  params.polyFlags = polygons->flags;
  params.polyAreas = polygons->areas;
  params.polyCount = polygons->npolys;
  params.nvp = polygons->nvp;
  rcVcopy(params.bmin, polygons->bmin);
  rcVcopy(params.bmax, polygons->bmax);
  params.walkableHeight = kAgentHeight;
  params.walkableRadius = kAgentRadius;
  params.walkableClimb = kVoxel;
  params.cs = params.ch = kVoxel;
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  require_of_recast(dtCreateNavMeshData(&params, &data, &size) &&
                    dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA)));
}

dtCrowdAgentParams agent_params() {
  dtCrowdAgentParams params{};
  params.radius = kAgentRadius;
  params.height = kAgentHeight;
  params.maxAcceleration = 8;
  params.maxSpeed = kAgentSpeed;
  params.collisionQueryRange = 12 * kAgentRadius;
  params.pathOptimizationRange = 30 * kAgentRadius;
  params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_OPTIMIZE_VIS |
                       DT_CROWD_OPTIMIZE_TOPO;
  return params;
}

class DetourCrowd final : public Crowd {
 public:
  DetourCrowd(const TileMap& map, const std::vector<Journey>& journeys) : journeys_(journeys) {
    build_mesh(map, mesh_);
    require_of_recast(crowd_.init(static_cast<int>(journeys.size()), kAgentRadius, &mesh_));
    // Few samples of the velocity, which is Detour at its fastest while it still avoids others
    dtObstacleAvoidanceParams avoidance = *crowd_.getObstacleAvoidanceParams(0);
    avoidance.adaptiveDivs = 5;
    avoidance.adaptiveRings = 2;
    avoidance.adaptiveDepth = 1;
    crowd_.setObstacleAvoidanceParams(0, &avoidance);
    const dtCrowdAgentParams params = agent_params();
    for (const Journey& journey : journeys)
      require_of_recast(crowd_.addAgent(in_space(journey.start).data(), &params) >= 0);
  }

  void step() override {
    if (!has_orders_) give_orders();
    crowd_.update(kDt, nullptr);
  }

  std::vector<gai_vec2> positions() override {
    std::vector<gai_vec2> places(journeys_.size());
    for (size_t i = 0; i < places.size(); ++i) {
      const dtCrowdAgent& agent = *crowd_.getAgent(static_cast<int>(i));
      places[i] = {agent.npos[0], agent.npos[2]};
    }
    return places;
  }

 private:
  static std::array<float, 3> in_space(gai_vec2 place) { return {place.x, 0, place.y}; }

  void give_orders() {
    for (size_t i = 0; i < journeys_.size(); ++i) {
      dtPolyRef polygon = 0;
      std::array<float, 3> target{};
      crowd_.getNavMeshQuery()->findNearestPoly(in_space(journeys_[i].target).data(),
                                                crowd_.getQueryExtents(), crowd_.getFilter(0), &polygon,
                                                target.data());
      require_of_recast(crowd_.requestMoveTarget(static_cast<int>(i), polygon, target.data()));
    }
    has_orders_ = true;
  }

  std::vector<Journey> journeys_;
  dtNavMesh mesh_;
  dtCrowd crowd_;
  bool has_orders_ = false;
};

}  // namespace

std::unique_ptr<Crowd> make_detour_crowd(const TileMap& map, const std::vector<Journey>& journeys) {
  return std::make_unique<DetourCrowd>(map, journeys);
}

}  // namespace gai::bench

#else

std::unique_ptr<gai::bench::Crowd> gai::bench::make_detour_crowd(const TileMap& /*map*/,
                                                                 const std::vector<Journey>& /*journeys*/) {
  return nullptr;
}

#endif
