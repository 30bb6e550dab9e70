/* Verifies a delivery in chunks, records it, and still knows it after a reboot. */

#include "hookledger.h"

#define TRY(call)                                        \
    do {                                                 \
        HookledgerStatus tried = (call);                 \
        if (tried != HOOKLEDGER_STATUS_OK) return tried; \
    } while (0)

int puts(const char *line);

static const char SIGNATURE[] =
    "t=1700000000,v1=a94594a64349c2447997621359dcad495e6b2267c8878192889ae2722d00994f";
static const char BODY[] = "{\"event_id\":1,\"order_id\":7,\"version\":2,\"status\":\"paid\"}";

static HookledgerKeys keys;
static HookledgerLedger ledger;
static uint8_t flash_page[HOOKLEDGER_SAVED_BYTES];

static HookledgerStatus verify(const char *body, size_t length, uint64_t now_s) {
    HookledgerHeaders headers = {.signature = SIGNATURE, .signature_length = sizeof SIGNATURE - 1};
    HookledgerVerifier verifier;
    HookledgerVerified verified;
    TRY(hookledger_verify_begin(&verifier, sizeof verifier, &keys, &headers, now_s, 300));
    for (size_t at = 0; at < length; at += 16)
        TRY(hookledger_verify_update(&verifier, body + at, length - at < 16 ? length - at : 16));
    return hookledger_verify_finish(&verifier, &verified);
}

static HookledgerStatus receive(const char *body, size_t length, uint64_t now_s) {
    HookledgerVerdict verdict;
    char order_id[32], status[16];
    int64_t version;
    size_t saved_length;
    TRY(verify(body, length, now_s));
    TRY(hookledger_event_read(body, length, order_id, sizeof order_id, status, sizeof status,
                              &version));
    TRY(hookledger_ledger_record(&ledger, "dlv_1", 5, body, length, &verdict));
    puts(verdict == HOOKLEDGER_VERDICT_NEW ? status : "nothing new");
    return hookledger_ledger_save(&ledger, flash_page, sizeof flash_page, &saved_length);
}

int main(void) {
    TRY(hookledger_keys_init(&keys, sizeof keys, &HOOKLEDGER_STRIPE));
    TRY(hookledger_keys_add(&keys, "secret", 6, 0));
    TRY(hookledger_ledger_init(&ledger, sizeof ledger));
    TRY(receive(BODY, sizeof BODY - 1, 1700000060));

    /* A reboot, and then the sender tries again. */
    TRY(hookledger_ledger_init(&ledger, sizeof ledger));
    TRY(hookledger_ledger_restore(&ledger, flash_page, sizeof flash_page));
    TRY(receive(BODY, sizeof BODY - 1, 1700000120));

    if (receive("{}", 2, 1700000180) == HOOKLEDGER_STATUS_BAD_SIGNATURE) puts("forgery refused");
    return 0;
}
