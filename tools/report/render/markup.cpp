#include "report/render/markup.hpp"

#include "report/render/digest.hpp"

namespace losable::report {

std::string escape_html(std::string_view text) {
    std::string html;
    html.reserve(text.size());
    for (const char letter : printable(text)) {
        switch (letter) {
        case '&': html += "&amp;"; break;
        case '<': html += "&lt;"; break;
        case '>': html += "&gt;"; break;
        case '"': html += "&quot;"; break;
        case '\'': html += "&#39;"; break;
        default: html += letter;
        }
    }
    return html;
}

} // namespace losable::report
