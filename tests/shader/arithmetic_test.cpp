// Every operator and intrinsic, against plain C++.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "tests/shader/support.h"

namespace topleft::test {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr float kNaN = std::numeric_limits<float>::quiet_NaN();
// Errors are relative, or absolute for results below 1.
constexpr double kExact = 0;
constexpr double kRounded = 0x1p-21;  // a few roundings, or one of Direct3D's approximations
constexpr double kComposed = 2e-5;    // several of those, with cancellation
constexpr double kAngle = 0.0008;     // Direct3D's bound on sin and cos

struct FloatCase {
  const char* hlsl;
  double (*expected)(double, double, double);
  double tolerance;
};

template <class Int>
struct IntegerCase {
  const char* hlsl;
  std::int64_t (*expected)(Int, Int, Int);
};

#define IS(...)                                                                             \
  []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) -> double { \
    return __VA_ARGS__;                                                                     \
  }
#define WHOLE(...)                                                                                \
  []([[maybe_unused]] auto a, [[maybe_unused]] auto b, [[maybe_unused]] auto c) -> std::int64_t { \
    return __VA_ARGS__;                                                                           \
  }
// The same text in both languages.
#define SAME(...) \
  { #__VA_ARGS__, WHOLE(__VA_ARGS__) }

template <class Table>
std::vector<std::string> expressions_of(const Table& table) {
  std::vector<std::string> expressions;
  expressions.reserve(table.size());
  for (const auto& entry : table) expressions.emplace_back(entry.hlsl);
  return expressions;
}

std::vector<Route> routes_for(const std::vector<Arguments>& cases) {
  if (cases.size() > 32) return {Route::per_pixel};
  return {Route::per_pixel, Route::per_draw, Route::folded};
}

void check_floats(const std::vector<FloatCase>& table, const std::vector<Arguments>& cases,
                  const std::string& declarations = "") {
  for (const Route route : routes_for(cases)) {
    const auto results = evaluate(declarations, "float", expressions_of(table), cases, route);
    for (std::size_t row = 0; row < table.size(); ++row) {
      for (std::size_t i = 0; i < cases.size(); ++i) {
        const double a = cases[i][0].f(), b = cases[i][1].f(), c = cases[i][2].f();
        const double expected = static_cast<float>(table[row].expected(a, b, c)),
                     actual = results[row][i].f();
        const bool good =
            actual == expected || (std::isnan(actual) && std::isnan(expected)) ||
            (std::isfinite(expected) &&
             std::abs(actual - expected) <= table[row].tolerance * std::max(1.0, std::abs(expected)));
        CHECK_MESSAGE(good,
                      concat(table[row].hlsl, " of ", a, ", ", b, ", ", c, " is ", actual, ", not ", expected,
                             " (off by ", actual - expected, "), on route ", static_cast<int>(route)));
        if (!good) break;
      }
    }
  }
}

template <class Int>
void check_integers(const char* type, const std::vector<IntegerCase<Int>>& table,
                    const std::vector<Arguments>& cases) {
  for (const Route route : routes_for(cases)) {
    const auto results = evaluate("", type, expressions_of(table), cases, route);
    for (std::size_t row = 0; row < table.size(); ++row) {
      for (std::size_t i = 0; i < cases.size(); ++i) {
        const auto a = std::bit_cast<Int>(cases[i][0].bits), b = std::bit_cast<Int>(cases[i][1].bits),
                   c = std::bit_cast<Int>(cases[i][2].bits);
        const auto expected = static_cast<std::uint32_t>(table[row].expected(a, b, c));
        const bool good = results[row][i].bits == expected;
        CHECK_MESSAGE(good, concat(table[row].hlsl, " of ", a, ", ", b, ", ", c, " is ", results[row][i].bits,
                                   ", not ", expected, ", on route ", static_cast<int>(route)));
        if (!good) break;
      }
    }
  }
}

std::vector<Arguments> random_floats(std::size_t count, float low, float high) {
  std::mt19937 random(7);
  std::vector<Arguments> cases(count);
  for (Arguments& one : cases) {
    for (Word& word : one) word = low + (high - low) * static_cast<float>(random() >> 8) * 0x1p-24f;
  }
  return cases;
}

double saturated(double x) { return std::clamp(x, 0.0, 1.0); }
double length(double x, double y, double z) { return std::sqrt(x * x + y * y + z * z); }

// Few bits each, so that sums and products are exact.
const std::vector<Arguments> kTame = {{2.5f, 1.5f, 0.25f}, {-2.5f, 0.75f, 3.f},   {3.5f, -2.f, -1.25f},
                                      {-7.f, 3.f, 0.5f},   {-0.25f, -0.25f, 4.f}, {0.f, 5.f, 1.f},
                                      {0.5f, 0.625f, 2.f}};

TEST_CASE("float operators and exact intrinsics") {
  check_floats({{"a + b", IS(a + b), kExact},
                {"a - b", IS(a - b), kExact},
                {"a * b", IS(a * b), kExact},
                {"a / b", IS(a / b), kRounded},
                {"a / 4", IS(a / 4), kExact},
                {"-a", IS(-a), kExact},
                {"a % b", IS(std::fmod(a, b)), kRounded},
                {"fmod(a, b)", IS(std::fmod(a, b)), kRounded},
                {"abs(a)", IS(std::abs(a)), kExact},
                {"min(a, b)", IS(std::min(a, b)), kExact},
                {"max(a, b)", IS(std::max(a, b)), kExact},
                {"saturate(a)", IS(saturated(a)), kExact},
                {"clamp(a, -1, 2)", IS(std::clamp(a, -1.0, 2.0)), kExact},
                {"floor(a)", IS(std::floor(a)), kExact},
                {"ceil(a)", IS(std::ceil(a)), kExact},
                {"trunc(a)", IS(std::trunc(a)), kExact},
                {"round(a)", IS(std::nearbyint(a)), kExact},
                {"frac(a)", IS(a - std::floor(a)), kExact},
                {"(float)sign(a)", IS((a > 0) - (a < 0)), kExact},
                {"step(a, b)", IS(b >= a), kExact},
                {"lerp(a, b, c)", IS(a + (b - a) * c), kExact},
                {"mad(a, b, c)", IS(a * b + c), kExact},
                {"rcp(b)", IS(1 / b), kRounded},
                {"ldexp(a, c)", IS(a * std::exp2(c)), kComposed},
                {"a < b ? b : c", IS(a < b ? b : c), kExact},
                {"fraction(a)", IS(a - std::trunc(a)), kExact},
                {"whole(a)", IS(std::trunc(a)), kExact},
                {"rebuilt(abs(a))", IS(std::abs(a)), kComposed},
                {"exponent(b)", IS(std::floor(std::log2(std::abs(b))) + 1), kExact},
                {"radians(a)", IS(a * std::numbers::pi / 180), kRounded},
                {"degrees(a)", IS(a * 180 / std::numbers::pi), kRounded},
                {"smoothstep(-3, 3, a)",
                 IS(std::pow(saturated((a + 3) / 6), 2) * (3 - 2 * saturated((a + 3) / 6))), kComposed},
                {"lit(a, c, 3).y", IS(std::max(a, 0.0)), kExact},
                {"lit(a, c, 3).z", IS(a < 0 || c < 0 ? 0 : c * c * c), kComposed},
                {"dst(a.xxxx, b.xxxx).y", IS(a * b), kExact}},
               kTame, R"(
    float fraction(float x) { float w; return modf(x, w); }
    float whole(float x) { float w; modf(x, w); return w; }
    float exponent(float x) { float e; frexp(x, e); return e; }
    float rebuilt(float x) { float e; float m = frexp(x, e); return m * exp2(e); })");
}

TEST_CASE("expressions of constants, which glslang works out itself") {
  check_floats({{"kRest", IS(-1), kExact},
                {"fmod(-7.5, 2.0)", IS(-1.5), kExact},
                {"1 + -7.5 % 2.0", IS(-0.5), kExact},
                {"(float)(-7 % 3)", IS(-1), kExact},
                {"round(2.5)", IS(2), kExact},
                {"round(-1.5)", IS(-2), kExact},
                {"(float)(int)-2.7", IS(-2), kExact},
                {"frac(-0.25)", IS(0.75), kExact},
                {"lerp(1.0, 3.0, 0.25)", IS(1.5), kExact},
                {"step(1.0, 1.0)", IS(1), kExact},
                {"atan2(1.0, -1.0)", IS(0.75 * std::numbers::pi), kComposed},
                {"mul(float2(1, 2), float2x2(3, 4, 5, 6)).y", IS(16), kExact}},
               {{}}, "static const float kRest = fmod(-7, 3);");
}

TEST_CASE("what glslang would compile wrongly or refuse, unaided") {
  check_floats(
      {{"length(int2(a, 4))", IS(std::hypot(std::trunc(a), 4)), kRounded},
       {"log2(max((uint)abs(a), 8u))", IS(3), kRounded},
       {"halved(a)", IS(std::trunc(std::trunc(a) / 2)), kExact},
       {"chained(a)", IS(13 + std::trunc(a)), kExact},
       {"sum(a, b)", IS(a + b), kExact},
       {"(unsigned int)abs(a) * 0x10000000 / (float)0xFFFFFFFF", IS(std::trunc(std::abs(a)) / 16), kRounded},
       {"lerp(float2x2(a, b, c, 1), (float2x2)b, 0.25)[1][0]", IS(c + (b - c) / 4), kExact},
       {"saturate(float2x2(a, b, c, 1))[0][1]", IS(saturated(b)), kExact},
       {"((float2x2)(int)a)[0][1]", IS(std::trunc(a)), kExact},
       {"((float2x2)3)[0][1]", IS(3), kExact},
       {"(kM * kM)[0][1]", IS(4), kExact},
       {"(kM * float2x2(5, 6, 7, 8))[0][1]", IS(12), kExact},
       {"column(float2x2(a, b, c, 1))", IS(a + 10 * c), kExact}},
      kTame, R"(
    static const float2x2 kM = {1, 2, 3, 4};
    float halved(float x) { int i = x; i *= 0.5; return i; }
    int reset(out int i) { i = 10; return 1; }
    float chained(float x) { int i = 0, j = 2; i += reset(i); i += j += vector<int, 2>(x, 0).x; return i; }
    float sum(float x, uniform float y) { return x + y; }
    float column(float2x2 m) { return dot(m._11_21, float2(1, 10)); })");
}

TEST_CASE("what only looks like glslang's faults keeps its meaning") {
  check_floats({{"member(a)", IS(a), kExact},
                {"written(a)", IS(a), kExact},
                {"split(a)", IS(15), kExact},
                {"halved(a)", IS(std::trunc(std::trunc(a) / 2)), kExact}},
               kTame, R"(
    #define ONE_THEN_J 1, j = 5
    #define HALF(x, y) (0.25 * (x + y))
    struct Odd { float _12_21; };
    float member(float x) { Odd odd; odd._12_21 = x; return odd._12_21; }
    void fill(float x, out float2 pair) { pair = float2(0, x); }
    float written(float x) { float2x2 m = 0; fill(x, m._11_12); return m[0][1]; }
    float split(float x) { int i = 0, j = 0; i += ONE_THEN_J; return 10 * i + j; }
    float halved(float x) { int i = x; i *= HALF(1, 1); return i; })");
}

TEST_CASE("a shader may overload an intrinsic") {
  check_floats(
      {{"mul(pair(a), b) + mul(float2(a, b), float2x2(1, 0, 2, 0)).x", IS(a * b + a + 2 * b), kExact}}, kTame,
      R"(
    struct Pair { float x; };
    Pair pair(float x) { Pair p = {x}; return p; }
    float mul(Pair p, float k) { return p.x * k; })");
}

TEST_CASE("vectors and matrices") {
  check_floats(
      {{"dot(float2(a, b), float2(b, c))", IS(a * b + b * c), kExact},
       {"dot(V, V.yzx)", IS(a * b + b * c + c * a), kExact},
       {"dot(float4(V, 2), float4(1, 2, 3, c))", IS(a + 2 * b + 5 * c), kExact},
       {"length(V)", IS(length(a, b, c)), kRounded},
       {"distance(V, float3(1, 2, 3))", IS(length(a - 1, b - 2, c - 3)), kRounded},
       {"normalize(V).y", IS(b / length(a, b, c)), kComposed},
       {"dot(cross(V, float3(1, 2, 4)), float3(1, 16, 256))",
        IS(4 * b - 2 * c + 16 * (c - 4 * a) + 256 * (2 * a - b)), kExact},
       {"reflect(V, float3(0, 1, 0)).y", IS(-b), kExact},
       {"refract(float2(0.6, -0.8), float2(0, 1), c).y",
        IS(std::abs(c) * 0.6 > 1 ? 0 : -std::sqrt(1 - c * c * 0.36)), kComposed},
       {"faceforward(V, V, float3(1, 0, 0)).z", IS(a < 0 ? c : -c), kExact},
       {"mul(V, M).y", IS(2 * a + 4 * b + c * b), kExact},
       {"mul(M, V.xy).z", IS(a * a + b * b), kExact},
       {"mul(M, float2x2(a, b, c, 1))[1][0]", IS(3 * a + 4 * c), kExact},
       {"mul(mul(M, float2x2(0, 1, 1, 0)), float2x3(V, 0, 0, 0))[0].x", IS(2 * a), kExact},
       {"mul(float3x3(V, V, V), float4x4(V, 9, V, 9, V, 9, V, 9))[0].y", IS((a + b + c) * b), kExact},
       {"mul(a, V).z + mul(V, V)", IS(a * c + a * a + b * b + c * c), kExact},
       {"transpose(M)[0][2]", IS(a), kExact},
       {"(M + 2 * M - M / 2)._m21", IS(2.5 * b), kExact},
       {"(float2x2(V, 1) * float2x2(2, 3, 4, 5))._m01", IS(3 * b), kExact},
       {"M._22 + M[2].x", IS(4 + a), kExact},
       {"determinant(float2x2(a, b, c, 2))", IS(2 * a - b * c), kExact},
       {"determinant(float3x3(V, 1, 2, 3, 0, 1, 4))", IS(5 * a - 4 * b + c), kExact},
       {"determinant(float4x4(a, 0, 0, 1, 0, b, 0, 0, 0, 0, 2, 0, c, 0, 0, 3))", IS(2 * b * (3 * a - c)),
        kExact},
       {"V[a < b ? 2 : 1]", IS(a < b ? c : b), kExact},
       {"(V > 1 ? V : -V).z", IS(c > 1 ? c : -c), kExact},
       {"(float)any(V > 3)", IS(a > 3 || b > 3 || c > 3), kExact},
       {"(float)all(V)", IS(a != 0), kExact},
       {"(float)D3DCOLORtoUBYTE4(saturate(float4(V, 1))).x", IS(std::floor(saturated(c) * 255.001953)),
        kExact}},
      kTame, "#define V float3(a, b, c)\n#define M float3x2(1, 2, 3, 4, a, b)");
}

double sine_bound() { return on_cpu() ? 1e-6 : kAngle; }

TEST_CASE("transcendentals over their ranges") {
  check_floats({{"sin(a)", IS(std::sin(a)), sine_bound()},
                {"cos(a)", IS(std::cos(a)), sine_bound()},
                {"both(a)", IS(std::sin(a) - std::cos(a)), 2 * sine_bound()},
                {"atan(a)", IS(std::atan(a)), kComposed},
                {"atan2(a, b)", IS(std::atan2(a, b)), kComposed},
                {"tanh(a)", IS(std::tanh(a)), kComposed},
                {"exp2(a / 4)", IS(std::exp2(a / 4)), kRounded},
                {"1 / exp2(a / 4)", IS(std::exp2(-a / 4)), 2 * kRounded},
                {"log2(abs(a))", IS(std::log2(std::abs(a))), kRounded},
                {"sqrt(abs(a))", IS(std::sqrt(std::abs(a))), 0x1p-23},
                {"rsqrt(abs(a))", IS(1 / std::sqrt(std::abs(a))), kRounded}},
               random_floats(1000, -314, 314),
               "float both(float x) { float s, c; sincos(x, s, c); return s - c; }");
  check_floats({{"tan(a)", IS(std::tan(a)), 4 * sine_bound()},
                {"asin(a)", IS(std::asin(a)), 1e-4},
                {"acos(a)", IS(std::acos(a)), 1e-4},
                {"sinh(4 * a)", IS(std::sinh(4 * a)), kComposed},
                {"cosh(4 * a)", IS(std::cosh(4 * a)), kComposed},
                {"exp(8 * a)", IS(std::exp(8 * a)), kComposed},
                {"log2(abs(2 * a))", IS(std::log2(std::abs(2 * a))), kRounded},
                {"log(abs(a))", IS(std::log(std::abs(a))), kComposed},
                {"log10(abs(a))", IS(std::log10(std::abs(a))), kComposed},
                {"pow(abs(a), 2 * b)", IS(std::pow(std::abs(a), 2 * b)), kComposed},
                {"pow(a, 2)", IS(a * a), kRounded},
                {"pow(abs(a), 37)", IS(std::pow(std::abs(a), 37)), kComposed}},
               random_floats(1000, -1, 1));
}

// OpenGL, through which Wine draws, leaves these undefined.
TEST_CASE("infinities and NaN follow Direct3D's rules" * doctest::skip(!on_cpu())) {
  const std::vector<Arguments> cases = {{kNaN, 1.f}, {1.f, kNaN}, {kInfinity, 2.f}, {-kInfinity, 2.f},
                                        {0.f, 0.f},  {-1.f, 0.f}, {5e9f, 1.f},      {-5e9f, 1.f}};
  check_floats({{"a / b", IS(a / b), kExact},
                {"min(a, b)", IS(std::fmin(a, b)), kExact},
                {"max(a, b)", IS(std::fmax(a, b)), kExact},
                {"saturate(a)", IS(std::fmin(std::fmax(a, 0), 1)), kExact},
                {"sqrt(a)", IS(std::sqrt(a)), kRounded},
                {"rsqrt(a)", IS(1 / std::sqrt(a)), kRounded},
                {"exp2(a)", IS(std::exp2(a)), kRounded},
                {"log2(a)", IS(std::log2(a)), kRounded},
                {"frac(a)", IS(a - std::floor(a)), kExact},
                {"(float)isnan(sin(a))", IS(!std::isfinite(a)), kExact},
                {"(float)(abs(cos(a)) <= 1)", IS(std::isfinite(a)), kExact},
                {"(float)isnan(a)", IS(std::isnan(a)), kExact},
                {"(float)isinf(a)", IS(std::isinf(a)), kExact},
                {"(float)isfinite(a)", IS(std::isfinite(a)), kExact},
                {"(float)(a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a != b)",
                 IS((a < b) + 2 * (a >= b) + 4 * (a == b) + 8 * (a != b)), kExact},
                {"(float)(int)a", IS(std::isnan(a) ? 0 : std::clamp(std::trunc(a), -0x1p31, 0x1p31)), kExact},
                {"(float)(uint)a", IS(std::isnan(a) ? 0 : std::clamp(std::trunc(a), 0.0, 0x1p32)), kExact}},
               cases);
  check_floats({{"frac(a)", IS(0x1.fffffep-1), kExact}, {"b * c", IS(0), kExact}},
               {{-1e-20f, 1e-30f, 1e-10f}});
  check_integers<std::uint32_t>(
      "uint",
      {{"a / b", WHOLE(-1)}, {"a % b", WHOLE(-1)}, {"a << c", WHOLE(a << 1)}, {"a >> c", WHOLE(a >> 1)}},
      {{7, 0, 33}});
}

struct Expression {
  std::string text;
  std::vector<float> values;  // for each case
};

Expression random_expression(std::mt19937& random, const std::vector<Arguments>& cases, int depth) {
  Expression result;
  if (depth == 0 || random() % 6 == 0) {
    const std::size_t leaf = random() % 5;
    result.text = std::array{"a", "b", "c", "k", "m"}[leaf];
    for (const Arguments& one : cases)
      result.values.push_back(leaf < 3 ? one[leaf].f() : leaf == 3 ? 0.75f : -1.5f);
    return result;
  }
  const Expression x = random_expression(random, cases, depth - 1),
                   y = random_expression(random, cases, depth - 1);
  const std::size_t op = random() % 10;
  result.text = op < 7    ? concat('(', x.text, ' ', "++--***"[op], ' ', y.text, ')')
                : op == 9 ? concat("saturate(", x.text, ')')
                          : concat(op == 7 ? "min(" : "max(", x.text, ", ", y.text, ')');
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const float p = x.values[i], q = y.values[i];
    result.values.push_back(std::array{p + q, p + q, p - q, p - q, p * q, p * q, p * q, std::min(p, q),
                                       std::max(p, q), std::clamp(p, 0.f, 1.f)}[op]);
  }
  return result;
}

TEST_CASE("fusing instructions changes no rounding" * doctest::skip(!on_cpu())) {
  std::mt19937 random(3);
  const std::vector<Arguments> cases = random_floats(20, -2, 2);
  std::vector<Expression> expressions;
  std::vector<std::string> texts;
  while (texts.size() < 300)
    texts.push_back(expressions.emplace_back(random_expression(random, cases, 4)).text);
  const auto results = evaluate("static float k = 0.75, m = -1.5;", "float", texts, cases);
  for (std::size_t row = 0; row < texts.size(); ++row) {
    CHECK_MESSAGE(std::ranges::equal(results[row], expressions[row].values, {}, &Word::f), texts[row]);
  }
}

TEST_CASE("comparisons and conversions of floats") {
  check_integers<float>("float",
                        {SAME(a < b),
                         SAME(a <= b),
                         SAME(a > b),
                         SAME(a >= b),
                         SAME(a == b),
                         SAME(a != b),
                         SAME((int)a),
                         SAME((bool)a),
                         SAME(!(a < b)),
                         SAME(a < b && b < c),
                         SAME(a < b || b < c),
                         SAME((a < b) == (b < c)),
                         {"(uint)(abs(a) * 536870912)", WHOLE(std::abs(a) * 536870912)},
                         {"asint(a)", WHOLE(Word(a).i())}},
                        kTame);
}

TEST_CASE("half floats") {
  const std::vector<Arguments> pairs = {{1.f, 0x3C00},      {-2.5f, 0xC100}, {65504.f, 0x7BFF},  {0.f, 0},
                                        {0x1p-14f, 0x0400}, {0x3p-24f, 3},   {kInfinity, 0x7C00}};
  check_integers<std::uint32_t>("uint", {{"f32tof16(asfloat(a))", WHOLE(b)}, {"f16tof32(b)", WHOLE(a)}},
                                pairs);
  if (on_cpu()) {
    check_integers<std::uint32_t>("uint", {{"f32tof16(asfloat(a))", WHOLE(b)}},
                                  {{1e6f, 0x7BFF}, {1.0009f, 0x3C00}});
  }
}

TEST_CASE("signed integers") {
  const auto wide = std::vector<Arguments>{{7, 3, 1}, {-7, 3, 2},        {7, -3, 0},         {-7, -3, 31},
                                           {0, 5, 4}, {40000, 40000, 9}, {-0x7FFFFFFF, 1, 5}};
  check_integers<int>(
      "int",
      {SAME(a + b),
       SAME(a - b),
       SAME(a * b),
       SAME(a / b),
       SAME(a % b),
       SAME(a / 4),
       SAME(a % 4),
       SAME(-a),
       SAME(~a),
       SAME(a & b),
       SAME(a | b),
       SAME(a ^ b),
       SAME(a << c),
       SAME(a >> c),
       SAME(a < b),
       SAME(a <= b),
       SAME(a > b),
       SAME(a >= b),
       SAME(a == b),
       SAME(a != b),
       {"min(a, b)", WHOLE(std::min(a, b))},
       {"max(a, b)", WHOLE(std::max(a, b))},
       {"clamp(a, -3, 5)", WHOLE(std::clamp(a, -3, 5))},
       {"abs(a)", WHOLE(std::abs(a))},
       {"sign(a)", WHOLE((a > 0) - (a < 0))},
       {"mad(a, b, c)", WHOLE(a * b + c)},
       {"dot(int2(a, b), int2(b, c))", WHOLE(a * b + b * c)},
       {"(float)a", WHOLE(Word(static_cast<float>(a)).bits)},
       {"firstbithigh(a)", WHOLE(31 - std::countl_zero(static_cast<std::uint32_t>(a < 0 ? ~a : a)))}},
      wide);
}

std::uint32_t reversed(std::uint32_t bits) {
  std::uint32_t result = 0;
  for (int i = 0; i < 32; ++i) result |= (bits >> i & 1) << (31 - i);
  return result;
}

TEST_CASE("unsigned integers") {
  check_integers<std::uint32_t>("uint",
                                {SAME(a + b),
                                 SAME(a - b),
                                 SAME(a * b),
                                 SAME(a / b),
                                 SAME(a % b),
                                 SAME(a / 8),
                                 SAME(a % 8),
                                 SAME(a << c),
                                 SAME(a >> c),
                                 SAME(a < b),
                                 SAME(a <= b),
                                 SAME(a > b),
                                 SAME(a >= b),
                                 {"min(a, b)", WHOLE(std::min(a, b))},
                                 {"max(a, b)", WHOLE(std::max(a, b))},
                                 {"clamp(a, 3u, 100u)", WHOLE(std::clamp(a, 3u, 100u))},
                                 {"(float)a", WHOLE(Word(static_cast<float>(a)).bits)},
                                 {"countbits(a)", WHOLE(std::popcount(a))},
                                 {"reversebits(a)", WHOLE(reversed(a))},
                                 {"firstbithigh(a)", WHOLE(31 - std::countl_zero(a))},
                                 {"firstbitlow(a)", WHOLE(a == 0 ? -1 : std::countr_zero(a))}},
                                {{7, 3, 1},
                                 {0xFFFFFFFFu, 2, 31},
                                 {0x80000000u, 0x80000001u, 4},
                                 {0, 9, 0},
                                 {0x12345678, 0xFEDCBA98u, 13},
                                 {12, 12, 2}});
}

}  // namespace
}  // namespace topleft::test
