/*
 * A kernel module that gives a connector a backlight of 31 steps.
 * No device of QEMU's has one. The class, its files and its events are the kernel's own; `lit` in
 * the module's parameters is what the kernel last asked of the driver.
 */
#include <linux/backlight.h>
#include <linux/kernfs.h>
#include <linux/module.h>
#include <linux/namei.h>

static char *connector;
module_param(connector, charp, 0444);
MODULE_PARM_DESC(connector, "its folder in /sys/class/drm");

static int lit = 31;
module_param(lit, int, 0444);

static struct backlight_device *light;

static int update_status(struct backlight_device *device)
{
    lit = backlight_get_brightness(device);
    return 0;
}

static const struct backlight_ops operations = {.update_status = update_status};

static int __init add_light(void)
{
    const struct backlight_properties properties = {
        .type = BACKLIGHT_RAW, .max_brightness = 31, .brightness = 31};
    struct kernfs_node *node;
    struct path path;
    int fault = kern_path(connector, LOOKUP_FOLLOW, &path);
    if (fault)
        return fault;
    node = d_inode(path.dentry)->i_private;
    light =
        backlight_device_register("panel", kobj_to_dev(node->priv), NULL, &operations, &properties);
    path_put(&path);
    return PTR_ERR_OR_ZERO(light);
}

static void __exit remove_light(void)
{
    backlight_device_unregister(light);
}

module_init(add_light);
module_exit(remove_light);
MODULE_DESCRIPTION("A backlight for a connector of a virtual machine");
MODULE_LICENSE("Dual MIT/GPL");
