/* One block through subpipe: in one call, and then edge by edge. */
#include <aesim/aesim.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(const aesim_model* model, aesim_status status) {
  if (status == AESIM_OK) return;
  fprintf(stderr, "aesim: %s\n", aesim_message(model));
  exit(1);
}

static void show(const char* name, const uint8_t block[16]) {
  printf("%-13s ", name);
  for (int i = 0; i < 16; ++i) printf("%02x", block[i]);
  printf("\n");
}

int main(void) {
  uint8_t key[16], plain[16], block[16]; /* FIPS 197, Appendix C.1 */
  for (int i = 0; i < 16; ++i) {
    key[i] = (uint8_t)i;
    plain[i] = (uint8_t)(0x11 * i);
  }

  aesim_model* model = NULL;
  const aesim_status created = aesim_create("subpipe", &model);
  check(model, created);

  const aesim_cipher_params params = {.key = key, .key_size = sizeof key};
  aesim_timing timing;
  check(model, aesim_encrypt(model, &params, plain, sizeof plain, block, &timing));
  show("ciphertext", block);
  printf("%-13s %" PRIu64 "\n", "cycles", timing.cycles);

  check(model, aesim_reset(model));
  check(model, aesim_set(model, "in_key", key, sizeof key));
  check(model, aesim_set(model, "in_data", plain, sizeof plain));
  check(model, aesim_set_uint(model, "in_valid", 1));
  check(model, aesim_tick(model));
  check(model, aesim_set_uint(model, "in_valid", 0));
  check(model, aesim_tick_many(model, 3));
  check(model, aesim_peek(model, "round1.state", block, sizeof block));
  show("round1.state", block);

  for (uint64_t valid = 0; !valid;) {
    check(model, aesim_tick(model));
    check(model, aesim_peek_uint(model, "out_valid", &valid));
  }
  check(model, aesim_peek(model, "out_data", block, sizeof block));
  show("out_data", block);

  aesim_destroy(model);
  return 0;
}
