#include "support/picture.hpp"

#define STB_IMAGE_WRITE_STATIC
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

namespace support {

bool save_png(const Picture& picture, const char* path) {
    std::vector<unsigned char> rgb;
    for (const std::uint32_t pixel : picture.pixels) {
        for (const int shift : {16, 8, 0}) {
            rgb.push_back(static_cast<unsigned char>(pixel >> shift));
        }
    }
    return stbi_write_png(path, static_cast<int>(picture.size.width), static_cast<int>(picture.size.height),
                          3, rgb.data(), 0) != 0;
}

} // namespace support
