lumad(8)

# NAME

lumad - signage daemon with luma transitions

# SYNOPSIS

*lumad* [_OPTION_]... [_PATH_]...

# DESCRIPTION

lumad plays pictures, videos and PDFs on a screen that it drives itself, through
DRM/KMS or fbdev. It plays the files and folders that are given, or else what its ini file
says. *lumactl*(1) controls it.

It normally runs as _lumad.service_, on the seventh virtual terminal, and shows
the files in _/srv/lumad_.

# OPTIONS

*-c*, *--config* _FILE_
	Read this ini file.

*--check*
	Validate the ini file and what it names, look at the files in its folders,
	and print the coming week. It fails if a playlist has nothing that can play.

*--demo*
	Play built-in slides and a clip, or _PATH_, through the built-in transitions.

*--once*
	End after one round of the playlist.

*--list-displays*
	Print the cards, connectors, modes and framebuffers.

*--probe*
	Succeed if a screen is free to take, or say what is in the way.

*--self-test*
	Play a few transitions on the displays of the ini file, and print one page:
	board, kernel, driver, mode, frame times, missed refreshes and HDMI-CEC.
	While the service has the screen, run *lumactl release -- lumad --self-test*.

*--help*, *--version*
	Print every option with its values and default, or the version.

Each key of [daemon], [display], [playlist] and [transition] in *lumad.ini*(5),
except _include_ and _slide_, is also an option that wins over the file, as in
*--hold 8s*.

# SIGNALS

SIGHUP reloads the ini file. SIGTERM and SIGINT give the screen back and end
the daemon.

# ENVIRONMENT

LUMAD_VT
	The number of the only virtual terminal on which the show appears. The service sets it. Without
	it, that is the terminal in front when lumad gets the screen.

CACHE_DIRECTORY, XDG_CACHE_HOME, HOME
	The first that is set holds the cache of photos' dates, unless *cache-file* names another file or
	is *none*.

STATE_DIRECTORY
	The state file is _state_ in this folder, unless *state-file* names another or is *none*. The
	service manager sets it.

# FILES

_@config@_
	The ini file, where neither *-c* nor a _PATH_ is given.

_lumad-web.ini_, beside the ini file
	The settings that were made on the page of *lumad-web*(8). The ini file
	wins over them.

_/run/lumad/lumad.sock_
	The service's control socket, open to group lumad.

_/var/lib/lumad/state_
	What the service goes on from after a restart.

# EXIT STATUS

0 when done, 1 on failure, 2 for bad usage.

# SEE ALSO

*lumactl*(1), *lumafx*(1), *lumad.ini*(5), *lumad-protocol*(7),
*lumad-web*(8), *lumad-mqtt*(8)

The manual is in _@docdir@_; start with _install.md_ and _recipes.md_.
