/* The order of names in a folder. */
#pragma once

/* Orders Slide2 before slide10. Only equal names compare as equal. LC_CTYPE must be C.UTF-8. */
int natural_compare(const char *a, const char *b);
