package dev.pintail.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.Serializable;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * How the store is to encrypt objects.
 *
 * @param key the id of a KMS key, or a customer's key in Base64
 * @param context what KMS binds the encryption to
 */
public record S3Encryption(Method method, @Nullable String key, Map<String, String> context)
    implements Serializable {
  private static final String HEADER = "x-amz-server-side-encryption";
  private static final int CUSTOMER_KEY_BYTES = 32;

  /** The kinds of server-side encryption. */
  public enum Method {
    SSE_S3,
    SSE_KMS,
    DSSE_KMS,
    SSE_C
  }

  public S3Encryption {
    if (method == Method.SSE_C && !isCustomerKey(key)) {
      throw invalid("SSE-C needs an encryption key of 256 bits, in Base64.");
    }
    if (method == Method.SSE_S3 && key != null) {
      throw invalid("SSE-S3 takes no encryption key. For a key of yours, use SSE-KMS or SSE-C.");
    }
    if (key != null && !S3Settings.fitsHeader(key)) {
      throw invalid(
          "An encryption key cannot hold spaces, line breaks or characters outside ASCII.");
    }
  }

  /** For the request that creates an object. */
  public Map<String, String> creationHeaders() {
    if (method == Method.SSE_C) {
      return Map.of();
    }
    if (method == Method.SSE_S3) {
      return Map.of(HEADER, "AES256");
    }
    Map<String, String> headers = new HashMap<>();
    headers.put(HEADER, method == Method.SSE_KMS ? "aws:kms" : "aws:kms:dsse");
    if (key != null) {
      headers.put(HEADER + "-aws-kms-key-id", key);
    }
    if (!context.isEmpty()) {
      JsonObject json = new JsonObject();
      context.forEach(json::addProperty);
      headers.put(
          HEADER + "-context", Base64.getEncoder().encodeToString(json.toString().getBytes(UTF_8)));
    }
    return headers;
  }

  /** For each request that writes or reads an object, as the store keeps no customer's key. */
  public Map<String, String> accessHeaders() {
    if (method != Method.SSE_C) {
      return Map.of();
    }
    byte[] bytes = Base64.getDecoder().decode(requireNonNull(key));
    return Map.of(
        HEADER + "-customer-algorithm", "AES256",
        HEADER + "-customer-key", Base64.getEncoder().encodeToString(bytes),
        HEADER + "-customer-key-MD5", Base64.getEncoder().encodeToString(DigestUtils.md5(bytes)));
  }

  /** Leaves out the key. */
  @Override
  public String toString() {
    return method.name();
  }

  private static boolean isCustomerKey(@Nullable String key) {
    try {
      return key != null && Base64.getDecoder().decode(key).length == CUSTOMER_KEY_BYTES;
    } catch (IllegalArgumentException notBase64) {
      return false;
    }
  }

  private static LakeException invalid(String message) {
    return ErrorCode.INVALID_ARGUMENT.error(message);
  }
}
