#include "extensions.h"
#include "text.h"

static const ze_base_desc_t *next(const void *link)
{
    return ((const ze_base_desc_t *)link)->pNext;
}

static bool is_listed(uint32_t stype, const uint32_t *known)
{
    for (; known && *known; known++) {
        if (*known == stype)
            return true;
    }
    return false;
}

bool knows_extensions(const char *call, const void *head, const uint32_t *known)
{
    for (const ze_base_desc_t *link = next(head); link; link = next(link)) {
        if (!is_listed(link->stype, known)) {
            report("%s does not support the extension struct of type %#x", call, link->stype);
            return false;
        }
    }
    return true;
}

bool knows_flags(const char *call, uint32_t flags, uint32_t known)
{
    if (flags & ~known)
        report("%s does not support the flags %#x", call, flags & ~known);
    return !(flags & ~known);
}

void *find_extension(const void *head, uint32_t stype)
{
    const ze_base_desc_t *link = next(head);
    while (link && link->stype != stype)
        link = next(link);
    return (void *)link;
}

void set_extension(void *head, uint32_t stype, uint32_t value)
{
    struct word_extension *extension = find_extension(head, stype);
    if (extension)
        extension->value = value;
}
