// Stands in for worker_connection.cpp in a build that has no worker.
#include "d3d11_backend/job.h"
#include "rasterizer/frame/error.h"

namespace topleft::d3d11 {

std::unique_ptr<Connection> connect(const DeviceOptions& /*options*/) {
  throw Unavailable("this topleft was built without Direct3D 11, which needs MinGW, cereal and Wine");
}

}  // namespace topleft::d3d11
