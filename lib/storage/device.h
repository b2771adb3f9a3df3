// What the trace says of the phone itself: its system, and the packages on it.
#ifndef STORAGE_DEVICE_H
#define STORAGE_DEVICE_H

#include "base/map.h"
#include "trace/names.h"

// It starts as {0}.
typedef struct {
    Name model, manufacturer, kernel, architecture, build, sdk, soc, recorder;
    int32_t kernel_version;
    Map package_names; // by app id; 0 where several packages share it
    Map packages;      // the set of app ids with a package's name
} Device;

void device_add_package(Device *device, uint64_t uid, Name name);

// The package with that uid, or 0. Where several share it, the process's name decides.
Name device_package(const Device *device, Names *names, int64_t uid, Name process);

void device_free(Device *device);

#endif
