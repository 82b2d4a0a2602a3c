#include "cli/executable.hpp"

#include <fmt/format.h>

#include <fstream>

namespace losable::cli {
namespace {

template <class T>
T read_at(std::ifstream& file, std::streamoff offset) {
    T value{};
    file.seekg(offset).read(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

/// A .NET program built for "Any CPU" has 32-bit headers, and yet runs as 64-bit where it can.
bool runs_as_any_cpu(std::ifstream& file, std::streamoff start, const IMAGE_NT_HEADERS32& headers) {
    const DWORD address =
        headers.OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_COM_DESCRIPTOR].VirtualAddress;
    std::streamoff next = start + std::streamoff{offsetof(IMAGE_NT_HEADERS32, OptionalHeader)} +
                          headers.FileHeader.SizeOfOptionalHeader;
    for (WORD index = 0; address != 0 && index < headers.FileHeader.NumberOfSections; ++index) {
        const auto section = read_at<IMAGE_SECTION_HEADER>(file, next);
        if (const DWORD within = address - section.VirtualAddress; within < section.SizeOfRawData) {
            const DWORD flags = read_at<IMAGE_COR20_HEADER>(file, section.PointerToRawData + within).Flags;
            return (flags & (COMIMAGE_FLAGS_ILONLY | COMIMAGE_FLAGS_32BITREQUIRED)) == COMIMAGE_FLAGS_ILONLY;
        }
        next += sizeof section;
    }
    return false;
}

bool system_is_64_bit() {
    SYSTEM_INFO system{};
    GetNativeSystemInfo(&system);
    return system.wProcessorArchitecture != PROCESSOR_ARCHITECTURE_INTEL;
}

} // namespace

std::optional<ImageHeader> read_image_header(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    const auto dos = read_at<IMAGE_DOS_HEADER>(file, 0);
    const auto narrow_headers = read_at<IMAGE_NT_HEADERS32>(file, dos.e_lfanew);
    const auto wide_headers = read_at<IMAGE_NT_HEADERS64>(file, dos.e_lfanew);
    if (!file || dos.e_magic != IMAGE_DOS_SIGNATURE || narrow_headers.Signature != IMAGE_NT_SIGNATURE) {
        return std::nullopt;
    }
    // These two fields lie at the same place in both kinds of header.
    ImageHeader header{.size = narrow_headers.OptionalHeader.SizeOfImage,
                       .timestamp = narrow_headers.FileHeader.TimeDateStamp};
    if (narrow_headers.FileHeader.Machine == IMAGE_FILE_MACHINE_AMD64) {
        header.bits = 64;
        header.preferred_base = wide_headers.OptionalHeader.ImageBase;
    } else if (narrow_headers.FileHeader.Machine == IMAGE_FILE_MACHINE_I386) {
        header.bits = runs_as_any_cpu(file, dos.e_lfanew, narrow_headers) && system_is_64_bit() ? 64 : 32;
        header.preferred_base = narrow_headers.OptionalHeader.ImageBase;
    }
    return header;
}

fs::path find_program(const fs::path& name) {
    std::wstring found(32768, L'\0');
    for (const wchar_t* folders : {L".", static_cast<const wchar_t*>(nullptr)}) {
        const DWORD size = SearchPathW(folders, name.c_str(), L".exe", static_cast<DWORD>(found.size()),
                                       found.data(), nullptr);
        if (size > 0) {
            return found.substr(0, size);
        }
    }
    throw Refusal(fmt::format("There is no program {}.", narrow(name.native())));
}

} // namespace losable::cli
