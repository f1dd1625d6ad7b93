#include <qinet/certify.h>

const char *qinet_verdict_name(qinet_verdict verdict) {
    static const char *const names[] = {"uncertified", "proved", "refuted", "undecided"};
    return (unsigned)verdict <= QINET_UNDECIDED ? names[verdict] : NULL;
}
