#include "storage/device.h"

// A uid is the app's id, plus this for each user of the phone.
enum { UIDS_PER_USER = 100000 };

void device_add_package(Device *device, uint64_t uid, Name name)
{
    uint32_t app = (uint32_t)(uid % UIDS_PER_USER);
    Name earlier = map_get(&device->package_names, app);
    map_put(&device->package_names, app, earlier == MAP_ABSENT || earlier == name ? name : 0);
    map_put(&device->packages, map_pair(app, name), name);
}

Name device_package(const Device *device, Names *names, int64_t uid, Name process)
{
    uint32_t app = (uint32_t)(uid % UIDS_PER_USER);
    Name package = map_get(&device->package_names, app);
    if (package == 0) {
        // Such as "com.example" for the process "com.example:sync".
        Text name = names_cell(names, process);
        Name stem = names_add(names, text_head(name, text_find(name, ":")));
        package = map_get(&device->packages, map_pair(app, stem));
    }
    return package == MAP_ABSENT ? 0 : package;
}

void device_free(Device *device)
{
    map_free(&device->package_names);
    map_free(&device->packages);
}
