/* Every error code, from C: null pointers, short buffers, calls out of order and a full ledger. */

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hookledger.h"

#define GIVES(status, call) assert((call) == HOOKLEDGER_STATUS_##status)
#define TEXT(literal) literal, sizeof literal - 1
#define BODY "{\"event_id\":1,\"order_id\":7,\"version\":2,\"status\":\"paid\"}"
#define SIGNATURE "t=1700000000,v1=a94594a64349c2447997621359dcad495e6b2267c8878192889ae2722d00994f"

enum { SIGNED_AT = 1700000000 };

static HookledgerKeys keys;
static HookledgerVerifier verifier;
static HookledgerLedger ledger;
static HookledgerVerdict verdict;
static HookledgerVerified verified;
static int64_t version;

static void test_keys(void) {
    GIVES(NOT_READY, hookledger_keys_add(&keys, TEXT("secret"), 0));
    GIVES(BAD_POINTER, hookledger_keys_init(NULL, sizeof keys, &HOOKLEDGER_STRIPE));
    GIVES(BAD_POINTER, hookledger_keys_init(&keys, sizeof keys, NULL));
    GIVES(SHORT_BUFFER, hookledger_keys_init(&keys, sizeof keys - 1, &HOOKLEDGER_STRIPE));
    GIVES(OK, hookledger_keys_init(&keys, sizeof keys, &HOOKLEDGER_STRIPE));
    GIVES(BAD_POINTER, hookledger_keys_add(NULL, TEXT("secret"), 0));
    GIVES(BAD_POINTER, hookledger_keys_add(&keys, NULL, 6, 0));
    GIVES(BAD_SECRET, hookledger_keys_add(&keys, NULL, 0, 0));
    GIVES(OK, hookledger_keys_add(&keys, TEXT("secret"), SIGNED_AT + 1));
    GIVES(OK, hookledger_keys_add(&keys, TEXT("secret"), 0));
    GIVES(FULL, hookledger_keys_add(&keys, TEXT("third"), 0));
}

static HookledgerStatus begin(const char *signature, size_t length, uint64_t now_s) {
    HookledgerHeaders headers = {.signature = signature, .signature_length = length};
    return hookledger_verify_begin(&verifier, sizeof verifier, &keys, &headers, now_s, 300);
}

static HookledgerStatus verify_at(uint64_t now_s) {
    GIVES(OK, begin(TEXT(SIGNATURE), now_s));
    GIVES(OK, hookledger_verify_update(&verifier, TEXT(BODY)));
    return hookledger_verify_finish(&verifier, &verified);
}

static void test_verifier(void) {
    HookledgerHeaders none = {0};
    GIVES(NOT_READY, hookledger_verify_update(&verifier, TEXT(BODY)));
    GIVES(BAD_POINTER, hookledger_verify_begin(NULL, sizeof verifier, &keys, &none, 0, 0));
    GIVES(BAD_POINTER, hookledger_verify_begin(&verifier, sizeof verifier, NULL, &none, 0, 0));
    GIVES(BAD_POINTER, hookledger_verify_begin(&verifier, sizeof verifier, &keys, NULL, 0, 0));
    GIVES(SHORT_BUFFER,
          hookledger_verify_begin(&verifier, sizeof verifier - 1, &keys, &none, 0, 0));
    GIVES(BAD_POINTER, begin(NULL, 80, SIGNED_AT));

    GIVES(OK, begin(TEXT(SIGNATURE), SIGNED_AT));
    GIVES(OK, hookledger_verify_update(&verifier, TEXT(BODY)));
    GIVES(BAD_POINTER, hookledger_verify_update(NULL, TEXT(BODY)));
    GIVES(BAD_POINTER, hookledger_verify_update(&verifier, NULL, 1));
    GIVES(BAD_POINTER, hookledger_verify_update(&verifier, BODY, (size_t)-1));
    GIVES(BAD_POINTER, hookledger_verify_finish(NULL, &verified));
    GIVES(BAD_POINTER, hookledger_verify_finish(&verifier, NULL));
    /* A refused request must not finish as the authentic one before it. */
    GIVES(MALFORMED, begin(TEXT("t=1"), SIGNED_AT));
    GIVES(NOT_READY, hookledger_verify_finish(&verifier, &verified));

    GIVES(OK, verify_at(SIGNED_AT));
    assert(verified.key_index == 0);
    GIVES(NOT_READY, hookledger_verify_finish(&verifier, &verified));
    GIVES(OK, verify_at(SIGNED_AT + 300));
    assert(verified.key_index == 1 && verified.signed_at_s == SIGNED_AT);
    GIVES(STALE, verify_at(SIGNED_AT + 301));
}

static void test_event(void) {
    char id[2], status[5];
    GIVES(BAD_POINTER, hookledger_event_read(NULL, 1, id, 2, status, 5, &version));
    GIVES(BAD_POINTER, hookledger_event_read(TEXT(BODY), NULL, 2, status, 5, &version));
    GIVES(BAD_POINTER, hookledger_event_read(TEXT(BODY), id, 2, NULL, 5, &version));
    GIVES(BAD_POINTER, hookledger_event_read(TEXT(BODY), id, 2, status, 5, NULL));
    GIVES(SHORT_BUFFER, hookledger_event_read(TEXT(BODY), id, 0, status, 5, &version));
    GIVES(SHORT_BUFFER, hookledger_event_read(TEXT(BODY), id, 2, status, 4, &version));
    GIVES(NOT_AN_EVENT, hookledger_event_read(TEXT("{}"), id, 2, status, 5, &version));
    char nul[] = "{\"event_id\":1,\"order_id\":7,\"version\":2,\"status\":\"\\u0000\"}";
    GIVES(NOT_AN_EVENT, hookledger_event_read(TEXT(nul), id, 2, status, 5, &version));
    GIVES(OK, hookledger_event_read(TEXT(BODY), id, 2, status, 5, &version));
    assert(!strcmp(id, "7") && !strcmp(status, "paid") && version == 2);
}

static HookledgerStatus offer(char delivery, int event, int order, int at_version) {
    char body[100];
    int length = sprintf(body, "{\"event_id\":%d,\"order_id\":%d,\"version\":%d,\"status\":\"x\"}",
                         event, order, at_version);
    return hookledger_ledger_record(&ledger, &delivery, 1, body, (size_t)length, &verdict);
}

static void test_ledger(void) {
    GIVES(NOT_READY, offer('a', 1, 7, 2));
    GIVES(BAD_POINTER, hookledger_ledger_init(NULL, sizeof ledger));
    GIVES(BAD_POINTER, hookledger_ledger_init((void *)((char *)&ledger + 1), sizeof ledger));
    GIVES(SHORT_BUFFER, hookledger_ledger_init(&ledger, sizeof ledger - 1));
    GIVES(OK, hookledger_ledger_init(&ledger, sizeof ledger));
    GIVES(NOT_READY, hookledger_ledger_forget((void *)&keys, TEXT("7")));
    GIVES(BAD_POINTER, hookledger_ledger_record(NULL, TEXT("a"), TEXT(BODY), &verdict));
    GIVES(BAD_POINTER, hookledger_ledger_record(&ledger, NULL, 1, TEXT(BODY), &verdict));
    GIVES(BAD_POINTER, hookledger_ledger_record(&ledger, TEXT("a"), NULL, 1, &verdict));
    GIVES(BAD_POINTER, hookledger_ledger_record(&ledger, TEXT("a"), TEXT(BODY), NULL));
    GIVES(MALFORMED, hookledger_ledger_record(&ledger, TEXT(""), TEXT(BODY), &verdict));
    GIVES(NOT_AN_EVENT, hookledger_ledger_record(&ledger, TEXT("a"), TEXT("{"), &verdict));
    GIVES(NOT_FOUND, hookledger_ledger_version(&ledger, TEXT("7"), &version));

    assert(!offer('a', 1, 7, 2) && verdict == HOOKLEDGER_VERDICT_NEW);
    assert(!offer('a', 1, 7, 2) && verdict == HOOKLEDGER_VERDICT_DUPLICATE_DELIVERY);
    assert(!offer('b', 1, 7, 2) && verdict == HOOKLEDGER_VERDICT_DUPLICATE_EVENT);
    assert(!offer('c', 2, 7, 1) && verdict == HOOKLEDGER_VERDICT_STALE_VERSION);
    GIVES(BAD_POINTER, hookledger_ledger_version(&ledger, TEXT("7"), NULL));
    assert(!hookledger_ledger_version(&ledger, TEXT("7"), &version) && version == 2);

    for (int order = 1; order < HOOKLEDGER_LEDGER_ORDERS; order++)
        GIVES(OK, offer((char)('d' + order), 10 + order, 10 + order, 1));
    GIVES(FULL, offer('A', 3, 8, 1));
    GIVES(BAD_POINTER, hookledger_ledger_forget(&ledger, NULL, 1));
    GIVES(NOT_FOUND, hookledger_ledger_forget(&ledger, TEXT("8")));
    GIVES(OK, hookledger_ledger_forget(&ledger, TEXT("7")));
    assert(!offer('A', 3, 8, 1) && verdict == HOOKLEDGER_VERDICT_NEW);
}

/* The buffer is on the heap, where valgrind sees a step past its end. */
static void test_saving(void) {
    size_t length, ignored;
    uint8_t *saved = malloc(HOOKLEDGER_SAVED_BYTES);
    GIVES(BAD_POINTER, hookledger_ledger_save(NULL, saved, HOOKLEDGER_SAVED_BYTES, &length));
    GIVES(BAD_POINTER, hookledger_ledger_save(&ledger, NULL, HOOKLEDGER_SAVED_BYTES, &length));
    GIVES(BAD_POINTER, hookledger_ledger_save(&ledger, saved, HOOKLEDGER_SAVED_BYTES, NULL));
    GIVES(OK, hookledger_ledger_save(&ledger, saved, HOOKLEDGER_SAVED_BYTES, &length));
    saved = realloc(saved, length);
    GIVES(SHORT_BUFFER, hookledger_ledger_save(&ledger, saved + 1, length - 1, &ignored));
    GIVES(OK, hookledger_ledger_save(&ledger, saved, length, &ignored));

    GIVES(OK, hookledger_ledger_init(&ledger, sizeof ledger));
    GIVES(BAD_POINTER, hookledger_ledger_restore(NULL, saved, length));
    GIVES(BAD_POINTER, hookledger_ledger_restore(&ledger, NULL, length));
    GIVES(DAMAGED, hookledger_ledger_restore(&ledger, saved, length - 1));
    GIVES(OK, hookledger_ledger_restore(&ledger, saved, length));
    GIVES(OK, hookledger_ledger_version(&ledger, TEXT("8"), &version));
    free(saved);
}

int main(void) {
    test_keys();
    test_verifier();
    test_event();
    test_ledger();
    test_saving();
    puts("every error code is as expected");
}
