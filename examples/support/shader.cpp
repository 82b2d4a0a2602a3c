#include "support/shader.hpp"

#include <d3dcompiler.h>
#include <wrl/client.h>

#include <cstdio>

namespace support {

std::vector<std::byte> compile_shader(std::string_view source, const char* profile) {
    Microsoft::WRL::ComPtr<ID3DBlob> code;
    Microsoft::WRL::ComPtr<ID3DBlob> messages;
    if (FAILED(D3DCompile(source.data(), source.size(), nullptr, nullptr, nullptr, "main", profile, 0, 0,
                          &code, &messages))) {
        std::fprintf(stderr, "A %s shader did not compile.\n", profile);
        if (messages != nullptr) {
            std::fwrite(messages->GetBufferPointer(), 1, messages->GetBufferSize(), stderr);
        }
        return {};
    }
    const auto* bytes = static_cast<const std::byte*>(code->GetBufferPointer());
    return {bytes, bytes + code->GetBufferSize()};
}

} // namespace support
