#include "case/yaml/emitter.h"

#include "case/yaml/names.h"

static int append(void *text, unsigned char *bytes, size_t count)
{
    text_append_bytes(text, bytes, count);
    return 1;
}

/* The emitter takes ownership of an event that was initialised successfully. */
static void emit(Emitter *emitter, yaml_event_t *event, bool is_made)
{
    if (is_made && emitter->text->failed)
        yaml_event_delete(event);
    else if (!is_made || !yaml_emitter_emit(&emitter->yaml, event))
        emitter->text->failed = true;
}

#define EMIT(kind, ...)                                                                                      \
    do {                                                                                                     \
        yaml_event_t event;                                                                                  \
        emit(emitter, &event, yaml_##kind##_event_initialize(__VA_ARGS__));                                  \
    } while (0)

void emitter_open(Emitter *emitter, Text *text)
{
    emitter->text = text;
    text->failed |= !yaml_emitter_initialize(&emitter->yaml);
    yaml_emitter_set_output(&emitter->yaml, append, text);
    yaml_emitter_set_unicode(&emitter->yaml, 1);
    yaml_emitter_set_width(&emitter->yaml, -1);
    EMIT(stream_start, &event, YAML_UTF8_ENCODING);
    EMIT(document_start, &event, NULL, NULL, NULL, 1);
}

void emitter_close(Emitter *emitter)
{
    EMIT(document_end, &event, 1);
    EMIT(stream_end, &event);
    yaml_emitter_delete(&emitter->yaml);
}

void emit_map(Emitter *emitter)
{
    EMIT(mapping_start, &event, NULL, NULL, 1, YAML_BLOCK_MAPPING_STYLE);
}

void emit_map_end(Emitter *emitter)
{
    EMIT(mapping_end, &event);
}

void emit_list(Emitter *emitter)
{
    EMIT(sequence_start, &event, NULL, NULL, 1, YAML_FLOW_SEQUENCE_STYLE);
}

void emit_list_end(Emitter *emitter)
{
    EMIT(sequence_end, &event);
}

void emit_plain(Emitter *emitter, const char *word)
{
    EMIT(scalar, &event, NULL, NULL, (yaml_char_t *)word, -1, 1, 1, YAML_PLAIN_SCALAR_STYLE);
}

void emit_quoted(Emitter *emitter, const char *name)
{
    Text valid = {0};
    while (*name) {
        const char *start = name;
        if (name_next_character(&name) < 0)
            text_append(&valid, "\xEF\xBF\xBD");
        else
            text_append_bytes(&valid, start, (size_t)(name - start));
    }
    emitter->text->failed |= valid.failed;
    EMIT(scalar, &event, NULL, NULL, (yaml_char_t *)(valid.data ? valid.data : ""), -1, 1, 1,
         YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    text_free(&valid);
}

void emitter_quote(const char *name, Text *text)
{
    Emitter emitter;
    emitter_open(&emitter, text);
    emit_quoted(&emitter, name);
    emitter_close(&emitter);
    while (!text->failed && text->data[text->length - 1] != '"')
        text->data[--text->length] = '\0';
}
