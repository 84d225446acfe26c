lumad-web(8)

# NAME

lumad-web - run a lumad sign from a browser, or over HTTP

# SYNOPSIS

*lumad-web* [_OPTION_]...

# DESCRIPTION

lumad-web serves a page on which to upload slides, put up messages and set a
sign's hours, and the same over HTTP for scripts and for Prometheus. It is a
client of *lumad*(8) and of the slide folder. It normally runs as
_lumad-web.service_.

There is no default password. Until one is set, the sign's fallback screen
shows the page's address and a one-time code, which are also printed on
standard output.

It serves HTTPS. Plain HTTP, on the same port, is served only on loopback, and
elsewhere leads to HTTPS.

# OPTIONS

*--listen* _ADDRESS_:_PORT_
	By default :8443, which is every address. An IPv6 address goes in
	brackets.

*--socket* _PATH_
	The daemon's socket, found as by *lumactl*(1).

*--slides* _FOLDER_
	Where uploads go; /srv/lumad. A playlist has to name it.

*--data* _FOLDER_
	For the password, the sessions and the self-made certificate;
	/var/lib/lumad-web/private.

*--certificate* _FILE_
	Your own certificate and its chain, in PEM. It is read at the start.

*--key* _FILE_
	Its key, without a passphrase, unless that is in the same file.

*--host* _NAME_
	Another name that the sign goes by. It may be repeated.

*--help*, *--version*
	Print the options, or the version.

These do one thing and end. They need root for the service's data folder. A
server that is running follows at once.

*--set-password*
	Ask for a new password, or read it from standard input, and sign every
	browser out.

*--new-token* _NAME_
	Print a token for a script.

*--list-tokens*
	Print each token's name and last use.

*--revoke-token* _NAME_
	End that token.

# ENVIRONMENT

_CACHE_DIRECTORY_
	Where thumbnails go, in place of _cache_ in the data folder.

# FILES

_lumad-web.ini_, beside _@config@_
	The settings that were made on the page.

# EXIT STATUS

0 when done or stopped, 1 for a failure, 2 for bad usage.

# SEE ALSO

*lumad*(8), *lumactl*(1), *lumad-protocol*(7)

The page is described in _@docdir@/web.md_, and the requests and limits in
_@docdir@/http.md_.
