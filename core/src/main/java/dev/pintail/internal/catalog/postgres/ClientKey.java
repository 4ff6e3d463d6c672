package dev.pintail.internal.catalog.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;

/** A client's certificate and key, in the files that OpenSSL writes or in a PKCS #12 store. */
final class ClientKey {
  private static final Pattern PEM =
      Pattern.compile("-----BEGIN ([A-Z]+ )?PRIVATE KEY-----(.*?)-----END", Pattern.DOTALL);

  private ClientKey() {}

  /** As in libpq, a missing certificate is no error: the server may not want one. */
  static KeyManager[] managers(String certificate, String key, String password)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    char[] secret = password.toCharArray();
    if (key.endsWith(".p12") || key.endsWith(".pfx")) {
      try (InputStream in = Files.newInputStream(Path.of(key))) {
        store.load(in, secret);
      }
    } else if (certificate.isEmpty() || !Files.exists(Path.of(certificate))) {
      return new KeyManager[0];
    } else if (key.isEmpty()) {
      throw PostgresTls.unusable("there is an sslcert, but no sslkey");
    } else {
      List<X509Certificate> chain = PostgresTls.certificates(Path.of(certificate));
      PrivateKey own = read(Files.readAllBytes(Path.of(key)), chain.get(0).getPublicKey(), secret);
      // The store stays in memory, and takes only passwords in ASCII.
      secret = new char[0];
      store.load(null, null);
      store.setKeyEntry("client", own, secret, chain.toArray(X509Certificate[]::new));
    }
    KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
    keys.init(store, secret);
    return keys.getKeyManagers();
  }

  private static PrivateKey read(byte[] file, PublicKey partner, char[] password)
      throws GeneralSecurityException {
    byte[] der = file;
    Matcher pem = PEM.matcher(new String(file, ISO_8859_1));
    if (pem.find()) {
      if (pem.group(2).contains("Proc-Type:")) {
        throw PostgresTls.unusable(
            "the sslkey is encrypted in OpenSSL's old way. Convert it with openssl pkcs8 -topk8");
      }
      der = Base64.getMimeDecoder().decode(pem.group(2));
      if (pem.group(1) != null && !pem.group(1).equals("ENCRYPTED ")) {
        der = asPkcs8(der, partner);
      }
    }
    KeyFactory keys = KeyFactory.getInstance(partner.getAlgorithm());
    try {
      return keys.generatePrivate(new PKCS8EncodedKeySpec(der));
    } catch (InvalidKeySpecException encrypted) {
      return keys.generatePrivate(decrypt(der, password));
    }
  }

  private static PKCS8EncodedKeySpec decrypt(byte[] der, char[] password) {
    try {
      EncryptedPrivateKeyInfo info = new EncryptedPrivateKeyInfo(der);
      // For PBES2, only the parameters name the cipher.
      String algorithm =
          info.getAlgName().startsWith("PBEWith")
              ? info.getAlgName()
              : info.getAlgParameters().toString();
      Cipher cipher = Cipher.getInstance(algorithm);
      cipher.init(
          Cipher.DECRYPT_MODE,
          SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password)),
          info.getAlgParameters());
      return info.getKeySpec(cipher);
    } catch (IOException | GeneralSecurityException e) {
      throw PostgresTls.unusable(
          "the sslkey is no key for the sslcert, or the sslpassword is missing or wrong");
    }
  }

  /** Puts the version 0 and the public key's algorithm before a bare RSA or EC key. */
  private static byte[] asPkcs8(byte[] bare, PublicKey partner) {
    byte[] info = partner.getEncoded();
    int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
    byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
    return element(0x30, new byte[] {2, 1, 0}, algorithm, element(0x04, bare));
  }

  private static byte[] element(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }
}
