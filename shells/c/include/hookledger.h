/* hookledger: verify, deduplicate and order webhooks in memory that the caller owns.
 *
 * Every function keeps these rules, and asks these of its caller:
 * - A null or misaligned pointer gives HOOKLEDGER_STATUS_BAD_POINTER, except that bytes to be read
 *   may be null if their length is 0. Any other pointer must be valid for its type or length.
 * - A keys, verifier or ledger struct must be all zeros or have been through its _init or _begin.
 *   There is nothing to free.
 * - What a call writes must not overlap its other arguments, nor be in use by another thread.
 */

#ifndef HOOKLEDGER_H
#define HOOKLEDGER_H

/* Generated: run `cbindgen -o include/hookledger.h` in shells/c. */

#include <stddef.h>
#include <stdint.h>

// How many delivery ids, and how many event ids, a ledger remembers. The oldest is forgotten.
#define HOOKLEDGER_LEDGER_KEYS 64

// How many orders a ledger holds. None is forgotten unasked.
#define HOOKLEDGER_LEDGER_ORDERS 16

// The size of a buffer that `hookledger_ledger_save` never finds too short.
#define HOOKLEDGER_SAVED_BYTES ((32 + (32 * HOOKLEDGER_LEDGER_KEYS)) + (85 * HOOKLEDGER_LEDGER_ORDERS))

// The size of a ledger in 64-bit words, on any processor.
#define HOOKLEDGER_LEDGER_WORDS ((8 + (4 * HOOKLEDGER_LEDGER_KEYS)) + (16 * HOOKLEDGER_LEDGER_ORDERS))

// How many keys are tried on a delivery: two, for a rotation.
#define HOOKLEDGER_MAX_KEYS 2

// How a call ended. Only 0 is success.
enum HookledgerStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The call succeeded.
  HOOKLEDGER_STATUS_OK = 0,
  // A pointer is null or misaligned.
  HOOKLEDGER_STATUS_BAD_POINTER = 1,
  // A buffer or struct is too small.
  HOOKLEDGER_STATUS_SHORT_BUFFER = 2,
  // The struct is not initialised, or the verifier has finished.
  HOOKLEDGER_STATUS_NOT_READY = 3,
  // The secret is empty, too long or not in the scheme's form.
  HOOKLEDGER_STATUS_BAD_SECRET = 4,
  // The signature headers cannot be read, or the delivery id is empty.
  HOOKLEDGER_STATUS_MALFORMED = 5,
  // No signature matches a valid key.
  HOOKLEDGER_STATUS_BAD_SIGNATURE = 6,
  // Correctly signed, at a time outside the window.
  HOOKLEDGER_STATUS_STALE = 7,
  // The body is not an order event.
  HOOKLEDGER_STATUS_NOT_AN_EVENT = 8,
  // There is no room for another key or order.
  HOOKLEDGER_STATUS_FULL = 9,
  // The bytes are not a whole, unaltered saved ledger.
  HOOKLEDGER_STATUS_DAMAGED = 10,
  // The ledger does not hold the order.
  HOOKLEDGER_STATUS_NOT_FOUND = 11,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HookledgerStatus HookledgerStatus;
#else
typedef int32_t HookledgerStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What the ledger made of a delivery.
enum HookledgerVerdict
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The order is new, or the version is greater: act on the event.
  HOOKLEDGER_VERDICT_NEW = 1,
  // The delivery id was seen.
  HOOKLEDGER_VERDICT_DUPLICATE_DELIVERY = 2,
  // The delivery id is new, and the event id was seen.
  HOOKLEDGER_VERDICT_DUPLICATE_EVENT = 3,
  // The version is not greater than the order's.
  HOOKLEDGER_VERDICT_STALE_VERSION = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum HookledgerVerdict HookledgerVerdict;
#else
typedef int32_t HookledgerVerdict;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A signature scheme. Pass the address of one of the constants.
typedef struct HookledgerScheme HookledgerScheme;

// The ids seen and the orders' versions.
typedef struct {
  uint64_t opaque[HOOKLEDGER_LEDGER_WORDS];
} HookledgerLedger;

// A scheme and its prepared keys. It is as sensitive as the secrets.
typedef struct {
  uint64_t opaque[44];
} HookledgerKeys;

// One verification in progress.
typedef struct {
  uint64_t opaque[52];
} HookledgerVerifier;

// What a signature depends on besides the body. Leave zero what the scheme does not use.
typedef struct {
  // The signature header's value.
  const char *signature;
  // Its length.
  size_t signature_length;
  // The time header's value.
  const char *time;
  // Its length.
  size_t time_length;
  // The id header's value.
  const char *id;
  // Its length.
  size_t id_length;
  // The address that was registered with the provider.
  const char *url;
  // Its length.
  size_t url_length;
} HookledgerHeaders;

// What is known of an authentic delivery.
typedef struct {
  // The first key that matched.
  size_t key_index;
  // The signed time in epoch seconds, or 0 if the scheme signs none.
  uint64_t signed_at_s;
} HookledgerVerified;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// `t=<time>,v1=<hex>`: Stripe, and the `generic` provider.
extern const HookledgerScheme HOOKLEDGER_STRIPE;

// Standard Webhooks and Svix. Needs the `id` and `time` headers.
extern const HookledgerScheme HOOKLEDGER_STANDARD_WEBHOOKS;

// Paddle.
extern const HookledgerScheme HOOKLEDGER_PADDLE;

// Slack. Needs the `time` header.
extern const HookledgerScheme HOOKLEDGER_SLACK;

// GitHub. No time is signed.
extern const HookledgerScheme HOOKLEDGER_GITHUB;

// Shopify. No time is signed.
extern const HookledgerScheme HOOKLEDGER_SHOPIFY;

// WooCommerce. No time is signed.
extern const HookledgerScheme HOOKLEDGER_WOOCOMMERCE;

// Square. Needs the `url`. No time is signed.
extern const HookledgerScheme HOOKLEDGER_SQUARE;

// A bare hex signature: Razorpay and Lemon Squeezy. No time is signed.
extern const HookledgerScheme HOOKLEDGER_HEX_BODY;

// Reads an order event's version, and its order id and status as NUL-terminated UTF-8.
// Text that holds a NUL of its own gives `HOOKLEDGER_STATUS_NOT_AN_EVENT`.
HookledgerStatus hookledger_event_read(const void *body,
                                       size_t length,
                                       char *order_id,
                                       size_t order_id_size,
                                       char *status,
                                       size_t status_size,
                                       int64_t *version);

// Starts an empty ledger. `size` is `sizeof *ledger`.
HookledgerStatus hookledger_ledger_init(HookledgerLedger *ledger, size_t size);

// Records a delivery that has been verified. An error leaves the ledger as it was.
HookledgerStatus hookledger_ledger_record(HookledgerLedger *ledger,
                                          const char *delivery_id,
                                          size_t delivery_id_length,
                                          const void *body,
                                          size_t body_length,
                                          HookledgerVerdict *verdict);

// Reads the greatest version recorded for an order.
HookledgerStatus hookledger_ledger_version(const HookledgerLedger *ledger,
                                           const char *order_id,
                                           size_t length,
                                           int64_t *version);

// Frees an order's place. The next event for it that is no duplicate is new, however old.
HookledgerStatus hookledger_ledger_forget(HookledgerLedger *ledger,
                                          const char *order_id,
                                          size_t length);

// Writes the ledger to the start of `buffer`, zeros the rest, and sets `length` to the bytes used.
HookledgerStatus hookledger_ledger_save(const HookledgerLedger *ledger,
                                        void *buffer,
                                        size_t size,
                                        size_t *length);

// Replaces an initialised ledger with the one saved at the start of `saved`. An error leaves the
// ledger as it was.
HookledgerStatus hookledger_ledger_restore(HookledgerLedger *ledger,
                                           const void *saved,
                                           size_t length);

// Starts an empty set of keys. `size` is `sizeof *keys`.
HookledgerStatus hookledger_keys_init(HookledgerKeys *keys,
                                      size_t size,
                                      const HookledgerScheme *scheme);

// Adds a secret, as the provider shows it. It verifies nothing from `expires_s` (epoch seconds)
// on; 0 means never. The first secret has the index 0.
HookledgerStatus hookledger_keys_add(HookledgerKeys *keys,
                                     const void *secret,
                                     size_t length,
                                     uint64_t expires_s);

// Reads the headers of a delivery received at `now_s`. `size` is `sizeof *verifier`.
// The text that `headers` points to must stay as it is until `hookledger_verify_finish`.
HookledgerStatus hookledger_verify_begin(HookledgerVerifier *verifier,
                                         size_t size,
                                         const HookledgerKeys *keys,
                                         const HookledgerHeaders *headers,
                                         uint64_t now_s,
                                         uint64_t tolerance_s);

// Feeds the next bytes of the body.
HookledgerStatus hookledger_verify_update(HookledgerVerifier *verifier,
                                          const void *chunk,
                                          size_t length);

// Checks the signature and then the window, and ends the verification. If the delivery is
// authentic it returns 0, and fills in `verified`.
HookledgerStatus hookledger_verify_finish(HookledgerVerifier *verifier,
                                          HookledgerVerified *verified);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* HOOKLEDGER_H */
