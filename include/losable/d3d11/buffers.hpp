#pragma once

#include <losable/d3d11/context.hpp>

#include <string_view>
#include <vector>

// The rules at the top of textures.hpp hold here too.
namespace losable::d3d11 {

struct BufferDesc {
    std::string_view name{};
    /// 0 is the size of the data.
    UINT bytes = 0;
    /// D3D11_BIND flags. A VertexBuffer, IndexBuffer or ConstantBuffer adds its own.
    UINT bind = 0;
    D3D11_USAGE usage = D3D11_USAGE_DEFAULT;
    /// 0 is what the usage calls for.
    UINT cpu_access = 0;
    UINT misc = 0;
    /// An element's size, which makes it a structured buffer.
    UINT stride = 0;
    Dependencies depends_on{};
};

class Buffer : public Bindable<ID3D11Buffer, BufferHandle> {
public:
    static Result<Buffer> create(Device& device, const BufferDesc& desc, Contents contents = {},
                                 Site site = std::source_location::current());
    /// A buffer that `loader` makes and fills. No copy is kept, and it takes no writes.
    static Result<Buffer> load(Device& device, const Label& label, Loader<ID3D11Buffer> loader);

    /// As on a TargetHandle, for a buffer that the GPU writes.
    Status save();
    [[nodiscard]] Result<std::vector<std::byte>> read() const;
};

class VertexBuffer : public Buffer {
public:
    static Result<VertexBuffer> create(Device& device, const BufferDesc& desc, Contents contents = {},
                                       Site site = std::source_location::current());
};

class IndexBuffer : public Buffer {
public:
    static Result<IndexBuffer> create(Device& device, const BufferDesc& desc, Contents contents = {},
                                      Site site = std::source_location::current());
};

/// Its size is a multiple of 16. Unlike Direct3D's own, it takes partial updates.
class ConstantBuffer : public Buffer {
public:
    static Result<ConstantBuffer> create(Device& device, const BufferDesc& desc, Contents contents = {},
                                         Site site = std::source_location::current());
};

} // namespace losable::d3d11
