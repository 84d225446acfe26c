lumad.ini(5)

# NAME

lumad.ini - configuration of lumad

# SYNOPSIS

_@config@_

# DESCRIPTION

The file has sections in any order, with lines of _key_ = _value_. A line that
starts with ; or \# is a comment. Relative paths start at the file's folder.

*lumad --check* lists every mistake, and *lumactl reload* applies a change.
This page is an index of the keys. *lumad --help* prints values and defaults,
and _@docdir@/configuration.md_ explains them.

# SECTIONS

\[daemon]
	*include*, *socket*, *simd*, *threads*, *decoder*, *state-file*, *cache-file*, *play-log*

\[display], [display _NAME_]
	*backend*, *device*, *connector*, *mode*, *rotate*, *rgb-range*, *cec*,
	*backlight*,
	*audio-device*, *background*, *margin*, *playlist*, *fallback*, *wall*,
	*tile*, *bezel*

\[playlist _NAME_]
	*slide* (a folder, file, glob or scene; repeat it), *exclude* (a glob; repeat
	it), *order*, *shuffle*, *pair*, *sync*, and the look keys.

\[scene _NAME_]
	One slide: *image*, *text*, *enabled*, *every*,
	the look keys and the calendar keys. *title* and
	*item* make it a menu, as in: item = Soup of the day | 4.50

\[schedule _NAME_]
	*playlist* or *power*, *brightness* (1% to 100%, which may stand alone), and
	the calendar keys.

\[overlay _NAME_]
	Lies above the slides: one of *image*, *clock*, *text* and *text-file*; then
	*scroll*, *position*, *size*, *margin*, *opacity*, *background*, *font*,
	*text-color*, *text-align*, *display*, and the calendar keys.

\[transition _NAME_]
	The transition keys.

\[input]
	*idle*, *long-press-time*, *grab*, *seat*, *display*. Any other key names a
	press, such as key-right, button-left, tap, swipe-left or long-press, and binds
	it to a command of *lumactl*(1). The command that is bound to on-idle runs once,
	when *idle* has passed since the last press.

\[button _NAME_]
	Takes taps on the slides that *scene* names, or on all. Its *area* is left,
	top, width and height in the picture, in percent or pixels. It runs *command*.

# SLIDES.INI

A folder of slides may hold _slides.ini_, whose sections are file names or
globs. They take the look keys, the calendar keys, *enabled* and *every*, and
the section for all files takes *order* = listed. See _@docdir@/slides-ini.md_.

# LUMAD-WEB.INI

lumad also reads _lumad-web.ini_ in the same folder, where *lumad-web*(8) keeps
the settings that were made on its page. A key that lumad.ini sets wins, and the
page cannot change it.

# LOOK KEYS

*hold*, *transition*, *fit*, *motion*, *motion-amount*, *background*, *caption*,
*caption-from*, *caption-position*, *font*, *text-color*, *text-align*, *text-position*,
*sound*, *volume*, *overlays*

# CALENDAR KEYS

*days*, *from*, *until*, *dates*

# TRANSITION KEYS

These are explained in _@docdir@/transitions.md_.

Timing and edge
	*base*, *mask*, *duration*, *easing*, *softness*, *edge*, *invert*, *halo*,
	*equalize*

Curtains
	*style*, *color*, *reveal*

Mask files
	*channel*, *filter*, *stretch*

Track mattes and pushes
	*mask* may be a video or an animation, whose brightness is the new slide's
	share and whose length is the default *duration*. It may also be push-left,
	push-right, push-up or push-down.

Placement
	*centered*, *position*, *rotation*, *scale*, *shear*, *repeat*, *window-box*

Shapes
	*angle*, *origin*, *cell*, *seed*, *pixel-grid*, *stops*, *along*, *join*

Particles
	*particle*, *grid*, *pattern*, *delay*, *droop*, *loops*, *arms*,
	*fill-delay*, *interlace*, *reflect*, *reverse*, *mirror*, *flip*

*position*, *rotation*, *scale*, *shear*, *softness*, *halo* and *color* take key
frames, which are evenly spaced along the progress: *scale = 0.2 -> 1.5 -> 3*.

# EXAMPLE

```
[playlist main]
slide = /srv/lumad
hold = 8s
transition = wipe-right, iris-open

[schedule night]
power = off
from = 23:00
until = 6:00
```

# SEE ALSO

*lumad*(8), *lumactl*(1), *lumafx*(1)
