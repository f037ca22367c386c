// The shader that the C++ in docs/shaders.md loads.
struct Light {
  float3 color;
};
float4x4 model;
Light lights[1];
Texture2D albedo;
SamplerState albedo_sampler;

float4 vs_main(float4 position : POSITION) : SV_Position { return mul(position, model); }
float4 ps_main() : SV_Target { return albedo.Sample(albedo_sampler, 0.5) * float4(lights[0].color, 1); }
