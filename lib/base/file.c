#define _GNU_SOURCE // NOLINT: shows F_SETPIPE_SZ on Linux

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"

bool file_write(int descriptor, Text bytes)
{
    while (bytes.size > 0) {
        ssize_t count = write(descriptor, bytes.data, bytes.size);
        if (count < 0 && errno != EINTR)
            return false;
        bytes = text_from(bytes, (size_t)MAX(count, 0));
    }
    return true;
}

void file_read_at(int descriptor, uint64_t offset, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (count == 0)
            fail("the input shrank while it was read; wait until it is written, and run again");
        if (count < 0 && errno != EINTR)
            fail("cannot read: %s", strerror(errno));
        done += (size_t)MAX(count, 0);
    }
}

static const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

static _Noreturn void fail_temporary(void)
{
    fail("cannot write a temporary file in %s: %s; set TMPDIR to a writable folder with room",
         temporary_folder(), strerror(errno));
}

int file_open_temporary(void)
{
    Buffer path = {0};
    buffer_printf(&path, "%s/tabtrace.XXXXXX", temporary_folder());
    int descriptor = mkstemp(path.data);
    if (descriptor < 0 || unlink(path.data) != 0)
        fail_temporary();
    buffer_free(&path);
    return descriptor;
}

void file_write_temporary(int descriptor, uint64_t offset, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count =
            pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (count < 0 && errno != EINTR)
            fail_temporary();
        done += (size_t)MAX(count, 0);
    }
}

uint64_t file_size(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
}

void file_publish(int descriptor, const char *path)
{
    Buffer part = {0};
    buffer_printf(&part, "%s.part", path);
    make_folders(part.data);
    int out = open(part.data, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    char block[64 << 10];
    ssize_t count = -1;
    for (off_t at = 0; out >= 0 && (count = pread(descriptor, block, sizeof block, at)) > 0 &&
                       file_write(out, (Text){block, (size_t)count});)
        at += count;
    if (count != 0 || close(out) != 0 || rename(part.data, path) != 0) {
        int error = errno;
        unlink(part.data);
        fail("%s: cannot write: %s", path, strerror(error));
    }
    buffer_free(&part);
}

void file_widen_pipe(int descriptor)
{
#ifdef F_SETPIPE_SZ
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#else
    (void)descriptor;
#endif
}
