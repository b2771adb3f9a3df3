#include "stack/own.h"

#include <fnmatch.h>

#include "tsv/stack_columns.h"

// Each list has globs, separated by spaces.

static const char apple_libraries[] =
    "dyld dyld_sim kernel kernel.* libsystem_* libSystem.* libdispatch* libdyld* libobjc* "
    "libswift* libc++* libxpc* libicucore* libsqlite3.dylib libz.1.dylib libxml2.2.dylib "
    "libcache.* libcompression.* libcorecrypto.* libcommonCrypto.* libcopyfile.* libunwind.* "
    "libnetwork* libboringssl.* libusrtcp.* libquic.* libAccessibility.* libMobileGestalt.* "
    "libFontParser.* libGSFont* libMainThreadChecker.* libBacktraceRecording.* libRPAC.* "
    "libViewDebuggerSupport.* liboainject.* libBLAS.* libBNNS.* libLAPACK.* libvDSP.* libvMisc.* "
    "libJPEG.* libPng.* libate.* libAudio*.dylib libCG*.dylib libGPU*.dylib libLLVM.*";

static const char apple_frameworks[] =
    "AGX* ARKit ARKitCore AVFAudio AVFCapture AVFCore AVFoundation AVKit AXCoreUtilities "
    "AXRuntime Accelerate AppIntents AppKit AppSupport AppleJPEG AttributeGraph AudioSession "
    "AudioToolbox AudioToolboxCore BackBoardServices BaseBoard BoardServices CFNetwork CMPhoto "
    "CloudKit CollectionViewCore ColorSync Combine Contacts CoreAudio CoreAutoLayout "
    "CoreBluetooth CoreData CoreFoundation CoreGraphics CoreHaptics CoreImage CoreLocation CoreML "
    "CoreMedia CoreMotion CoreNLP CoreSVG CoreServices CoreServicesInternal CoreTelephony "
    "CoreText CoreUI CoreVideo CryptoKit DesignLibrary Espresso Foundation FrontBoardServices "
    "GameController Gestures GraphicsServices HIServices HIToolbox HealthKit IOAccelerator IOGPU "
    "IOKit IOSurface ImageIO JavaScriptCore LaunchServices MPS* MapKit MediaToolbox Metal "
    "MetalKit MetalPerformanceShaders* MetalTools NaturalLanguage Network Observation OpenGLES "
    "PDFKit Photos QuartzCore RealityKit RenderBox RunningBoardServices SceneKit Security "
    "SkyLight SpriteKit StoreKit SwiftData SwiftUI SwiftUICore SystemConfiguration TextInput "
    "TextInputUI UIAccessibility UIFoundation UIKit UIKitCore UIKitServices UpdateCycle "
    "UserNotifications VectorKit VideoToolbox Vision WebCore WebKit WebKitLegacy WidgetKit vImage";

static const char android_libraries[] =
    "app_process* linker linker64 ERROR unknown *.ko *.jar boot.* boot-* services.* "
    "android.*.so vendor.*.so libc.so libm.so libdl.so libdl_android.so libz.so libstdc++.so "
    "libart.so libartbase.so libartpalette* libart-* libdexfile.so libprofile.so libsigchain.so "
    "libopenjdk* libjavacore.so libjavacrypto.so libnativehelper.so libnativeloader.so "
    "libnativebridge.so libnativewindow.so libnativedisplay.so libandroid.so libandroid_* "
    "libandroidfw.so libandroidicu.so libandroidio.so libicu*.so libbase.so libbinder* "
    "libcutils.so libutils.so liblog.so libhidl* libhwbinder.so libfmq.so libhardware* "
    "libvndksupport.so libprocessgroup.so libnetd_client.so libnetdutils.so libpowermanager.so "
    "libunwindstack.so libmemunreachable.so libperfetto* heapprofd_client* libc_malloc_* "
    "libstatssocket.so libgui.so libui.so libsync.so libhwui.so libskia.so libminikin.so "
    "libharfbuzz_ng.so libft2.so libpng.so libjpeg.so liblzma.so libexpat.so libziparchive.so "
    "libsqlite.so libssl.so libcrypto.so libjnigraphics.so libgraphicsenv.so libinput.so "
    "libinputflinger* libsensor.so libsensorservice.so libSurfaceFlingerProp.so libaaudio* "
    "libaudioclient.so libaudioflinger.so libaudiohal* libaudioprocessing.so libaudioutils.so "
    "libnbaio.so libtinyalsa.so libsoundpool.so libOpenSLES.so libwilhelm.so libmedia.so "
    "libmedia_* libmediandk.so libmediametrics.so libstagefright* libcodec2* libsfplugin_* "
    "libcamera_* libcamera2ndk.so libneuralnetworks.so";

static const char android_gpu_drivers[] =
    "libEGL* libGLES* libvulkan* vulkan.*.so gralloc.*.so libgralloc* mapper.*.so hwcomposer.*.so "
    "libgsl.so libadreno* libllvm-*.so libsrv_um.so libIMGegl.so libOpenCL.so libOpengl* "
    "lib_renderControl_enc.so";

// Java is known by its package, since the JIT's cache and the APK hold code of both kinds.
static const char *const platform_packages[] = {"android.",
                                                "androidx.",
                                                "com.android.internal.",
                                                "com.android.org.",
                                                "com.android.okhttp.",
                                                "com.android.icu.",
                                                "com.google.android.material.",
                                                "dalvik.",
                                                "java.",
                                                "javax.",
                                                "jdk.",
                                                "kotlin.",
                                                "kotlinx.",
                                                "libcore.",
                                                "sun.",
                                                "art_"};

static bool is_listed(const char *globs, Text text)
{
    char *string = text_copy(text);
    bool is_found = false;
    for (Text rest = text_of(globs), word; !is_found && text_split(&rest, ' ', &word);) {
        char *glob = text_copy(word);
        is_found = fnmatch(glob, string, 0) == 0;
        free(glob);
    }
    free(string);
    return is_found;
}

static bool is_jit_cache(Text library)
{
    return text_contains(library, "jit-") || text_contains(library, "JIT ");
}

// A name in brackets is memory with no file, such as [kernel.kallsyms] or [vdso].
static bool has_system_name(Text library)
{
    return text_starts_with(library, "[")
               ? !is_jit_cache(library)
               : is_listed(apple_libraries, library) || is_listed(apple_frameworks, library) ||
                     is_listed(android_libraries, library) ||
                     is_listed(android_gpu_drivers, library);
}

static KnownLibrary *find_library(OwnCode *code, Text name)
{
    uint32_t number = intern_add(&code->names, name);
    if (number == code->libraries.count)
        ARRAY_PUSH(&code->libraries, (KnownLibrary){.is_system = has_system_name(name)});
    return &code->libraries.items[number];
}

void own_learn(OwnCode *code, const SampleRow *sample)
{
    Text names = text_trim(sample->system);
    size_t known = intern_count(&code->lists);
    if (names.size > 0 && intern_add(&code->lists, names) == known)
        for (Text name; text_split(&names, ';', &name);)
            *find_library(code, name) = (KnownLibrary){.is_system = true, .has_path = true};
    Text path = text_trim(sample->binary);
    if (path.size == 0)
        return;
    KnownLibrary *library = find_library(code, text_after_last(path, '/'));
    if (!library->has_path)
        *library = (KnownLibrary){stack_columns_is_system_path(path), .has_path = true};
}

// Older versions of Android put the return type first, as in "void android.os.Looper.loop()".
static bool is_in_platform_package(Text symbol)
{
    Text head = text_head(symbol, MIN(text_find(symbol, "("), text_find(symbol, ":")));
    Text method = text_after_last(head, ' ');
    for (size_t i = 0; i < COUNT_OF(platform_packages); i++)
        if (text_starts_with(method, platform_packages[i]))
            return true;
    return false;
}

bool own_is_frame(OwnCode *code, StackFrame frame)
{
    if (frame.library.size == 0 && text_starts_with(frame.symbol, "0x"))
        return false;
    const KnownLibrary *library = find_library(code, frame.library);
    return !library->is_system && (library->has_path || !is_in_platform_package(frame.symbol));
}

Text own_leaf(OwnCode *code, Text stack)
{
    while (stack.size > 0) {
        Text frame = frame_leaf(stack);
        if (own_is_frame(code, frame_split(frame)))
            return frame;
        stack.size -= MIN(frame.size + 1, stack.size);
    }
    return TEXT("");
}

void own_free(OwnCode *code)
{
    intern_free(&code->names);
    intern_free(&code->lists);
    free(code->libraries.items);
}
