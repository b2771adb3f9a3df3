#include "perfetto/packets/system.h"

#include "base/parse.h"
#include "ftrace/task_state.h"

static int32_t take_version_part(Text *rest)
{
    size_t size = 0;
    while (size < MIN(rest->size, 4) && rest->data[size] >= '0' && rest->data[size] <= '9')
        size++;
    uint64_t part;
    bool is_number = parse_uint(text_head(*rest, size), &part);
    *rest = text_from(*rest, size + 1);
    return is_number ? (int32_t)part : 0;
}

static void read_kernel(Storage *storage, const Pb__Utsname *system)
{
    Text release = MESSAGE_TEXT(system, release);
    storage->device.kernel = names_add(storage->names, release);
    storage->device.architecture = names_add(storage->names, MESSAGE_TEXT(system, machine));
    if (text_is(MESSAGE_TEXT(system, sysname), "Linux")) {
        int32_t major = take_version_part(&release);
        storage->device.kernel_version = KERNEL_VERSION(major, take_version_part(&release));
    }
}

// A fingerprint is "brand/product/device:release/...", except on some emulators.
static Text model_of(Text fingerprint)
{
    Text part = {0};
    fingerprint = text_head(fingerprint, text_find(fingerprint, ":"));
    if (!text_contains(fingerprint, "/"))
        return part;
    while (text_split(&fingerprint, '/', &part))
        continue;
    return part;
}

static void keep(Storage *storage, Name *fact, Text text)
{
    if (text.size > 0)
        *fact = names_add(storage->names, text);
}

void system_tokenize_info(Storage *storage, const Token *token)
{
    const Pb__SystemInfo *info = UNPACK(token->messages, system_info, token->packet->payload);
    if (!info)
        return;
    Device *device = &storage->device;
    if (info->utsname)
        read_kernel(storage, info->utsname);
    keep(storage, &device->build, MESSAGE_TEXT(info, build_fingerprint));
    keep(storage, &device->model, model_of(MESSAGE_TEXT(info, build_fingerprint)));
    keep(storage, &device->manufacturer, MESSAGE_TEXT(info, device_manufacturer));
    keep(storage, &device->soc, MESSAGE_TEXT(info, soc_model));
    keep(storage, &device->recorder, MESSAGE_TEXT(info, tracing_service_version));
    if (info->has_sdk_version)
        device->sdk = names_number(storage->names, (int64_t)info->sdk_version);
    if (info->num_cpus > 0)
        cpus_note(&storage->cpus, info->num_cpus - 1);
}

void system_tokenize_packages(Storage *storage, const Token *token)
{
    const Pb__PackagesList *list = UNPACK(token->messages, packages_list, token->packet->payload);
    for (size_t i = 0; list && i < list->n_packages; i++)
        device_add_package(&storage->device, list->packages[i]->uid,
                           names_add(storage->names, MESSAGE_TEXT(list->packages[i], name)));
}

void system_tokenize_cpus(Storage *storage, const Token *token)
{
    const Pb__CpuInfo *info = UNPACK(token->messages, cpu_info, token->packet->payload);
    for (size_t i = 0; info && i < MIN(info->n_cpus, MAX_CPUS); i++) {
        TrackedCpu *cpu = ARRAY_AT(&storage->cpus, i);
        cpu->capacity = info->cpus[i]->capacity;
        for (size_t step = 0; step < info->cpus[i]->n_frequencies; step++)
            cpu->max_khz = MAX(cpu->max_khz, info->cpus[i]->frequencies[step]);
    }
}
