#include "tests/golden/helpers.h"

#include "scenes/scene.h"

namespace topleft::golden::test {

Frame frame_of(const std::string& members) { return Scene::from_text("{" + members + "}").frame(); }

std::string quad(double left, double top, double right, double bottom, const std::string& members, double z) {
  const auto corner = [&](double x, double y) { return concat(std::fixed, "[", x, ",", y, ",", z, ",1]"); };
  return concat(R"({"pretransformed": true, "mesh": {"positions": [)", corner(left, top), ",",
                corner(right, top), ",", corner(left, bottom), ",", corner(right, bottom),
                R"(], "uvs": [[0,0], [1,0], [0,1], [1,1]], "indices": [0,1,2, 1,3,2]}, )", members, "}");
}

Backend altered(const Change& change) {
  return {[change, cpu = cpu_backend()](Frame frame) {
    change(frame);
    return cpu.render(frame);
  }};
}

Change in_draw(const std::string& name, const std::function<void(Draw&)>& change) {
  return [name, change](Frame& frame) {
    for (Pass& pass : frame.passes) {
      for (Draw& draw : pass.draws) {
        if (draw.name == name) change(draw);
      }
    }
  };
}

void move_by(Draw& draw, float x, float y, float z) {
  const Mesh& mesh = *draw.mesh;
  std::vector<float> positions = mesh.positions()->values;
  for (std::size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
    positions[4 * vertex] += x;
    positions[4 * vertex + 1] += y;
    positions[4 * vertex + 2] += z;
  }
  MeshDesc desc{.indices = mesh.indices(), .vertex_count = mesh.vertex_count()};
  for (const Attribute& attribute : mesh.attributes()) {
    const std::span values(&attribute == mesh.positions() ? positions : attribute.values);
    desc.elements.push_back(
        {attribute.semantic, static_cast<VertexFormat>(attribute.components - 1), std::as_bytes(values)});
  }
  draw.mesh = make_mesh(desc);
}

Comparison against(const Frame& frame, const Change& change) {
  return compare(frame, cpu_backend(), altered(change));
}

}  // namespace topleft::golden::test
