package dev.pintail.internal.catalog.postgres;

import dev.pintail.model.ErrorCode;
import dev.pintail.model.LakeException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.postgresql.PGProperty;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;

/**
 * TLS as libpq's settings describe it. The driver checks the host's name afterwards. It is public
 * for the driver, which makes it by name.
 */
public final class PostgresTls extends WrappedFactory {
  static final String SYSTEM = "system";

  /** OpenSSL's variable, which libpq lets stand in for the system's roots. */
  private static final String SYSTEM_ROOTS = "SSL_CERT_FILE";

  private final Properties properties;

  public PostgresTls(Properties properties) {
    this.properties = properties;
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keyManagers(), trustManagers(), null);
      factory = context.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw unusable("a certificate, key or revocation list cannot be read: " + e);
    }
  }

  static void configure(Properties properties, PostgresAddress address) {
    PGProperty.SSL_FACTORY.set(properties, PostgresTls.class.getName());
    PGProperty.SSL_MODE.set(properties, address.sslMode());
    PGProperty.SSL_NEGOTIATION.set(properties, address.find(LibpqKey.SSLNEGOTIATION));
    for (LibpqKey key : LibpqKey.values()) {
      if (key.name().startsWith("SSL")) {
        properties.setProperty(key.name(), address.get(key, ""));
      }
    }
    LibpqFiles files = address.files();
    files
        .variable(SYSTEM_ROOTS)
        .ifPresent(file -> properties.setProperty(SYSTEM_ROOTS, file.toString()));
    useDefault(properties, LibpqKey.SSLROOTCERT, files.tlsFile("root.crt"));
    useDefault(properties, LibpqKey.SSLCERT, files.tlsFile("postgresql.crt"));
    useDefault(properties, LibpqKey.SSLKEY, files.tlsFile("postgresql.key"));
    useDefault(properties, LibpqKey.SSLKEY, files.tlsFile("postgresql.pk8"));
    if (address.find(LibpqKey.SSLCRLDIR) == null) {
      useDefault(properties, LibpqKey.SSLCRL, files.tlsFile("root.crl"));
    }
  }

  @Override
  public Socket createSocket(Socket plain, String host, int port, boolean autoClose)
      throws IOException {
    SSLSocket socket = (SSLSocket) super.createSocket(plain, host, port, autoClose);
    SSLParameters parameters = socket.getSSLParameters();
    String lowest = get(LibpqKey.SSL_MIN_PROTOCOL_VERSION);
    String highest = get(LibpqKey.SSL_MAX_PROTOCOL_VERSION);
    parameters.setProtocols(
        Arrays.stream(parameters.getProtocols())
            .filter(version -> version.compareTo(lowest) >= 0)
            .filter(version -> highest.isEmpty() || version.compareTo(highest) <= 0)
            .toArray(String[]::new));
    if (get(LibpqKey.SSLSNI).equals("0")) {
      parameters.setServerNames(List.of());
    }
    socket.setSSLParameters(parameters);
    return new UtcLoginSocket(socket);
  }

  static LakeException unusable(String reason) {
    return ErrorCode.INVALID_ARGUMENT.error("Cannot use TLS with PostgreSQL: " + reason + ".");
  }

  static List<X509Certificate> certificates(Path file)
      throws IOException, GeneralSecurityException {
    try (InputStream in = Files.newInputStream(file)) {
      List<X509Certificate> all = new ArrayList<>();
      for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        all.add((X509Certificate) each);
      }
      if (all.isEmpty()) {
        throw unusable(file + " holds no certificate");
      }
      return all;
    }
  }

  private static void useDefault(Properties properties, LibpqKey key, Path file) {
    if (properties.getProperty(key.name(), "").isEmpty() && Files.exists(file)) {
      properties.setProperty(key.name(), file.toString());
    }
  }

  private KeyManager[] keyManagers() throws IOException, GeneralSecurityException {
    return get(LibpqKey.SSLCERTMODE).equals("disable")
        ? new KeyManager[0]
        : ClientKey.managers(
            get(LibpqKey.SSLCERT), get(LibpqKey.SSLKEY), get(LibpqKey.SSLPASSWORD));
  }

  private TrustManager[] trustManagers() throws IOException, GeneralSecurityException {
    String mode = String.valueOf(PGProperty.SSL_MODE.getOrDefault(properties));
    String roots = get(LibpqKey.SSLROOTCERT);
    boolean hasRoots = roots.equals(SYSTEM) || (!roots.isEmpty() && Files.exists(Path.of(roots)));
    if (!mode.startsWith("verify") && !(mode.equals("require") && hasRoots)) {
      return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
    }
    if (!hasRoots) {
      String lack =
          roots.isEmpty()
              ? "no sslrootcert is given"
              : "the sslrootcert " + roots + " does not exist";
      throw unusable(
          "sslmode is %s, but %s. Name a file, or write sslrootcert=system".formatted(mode, lack));
    }
    Set<TrustAnchor> anchors = new HashSet<>();
    for (X509Certificate root :
        roots.equals(SYSTEM) ? systemRoots() : certificates(Path.of(roots))) {
      anchors.add(new TrustAnchor(root, null));
    }
    PKIXBuilderParameters path = new PKIXBuilderParameters(anchors, null);
    List<CRL> revocations = revocationLists();
    path.setRevocationEnabled(!revocations.isEmpty());
    path.addCertStore(
        CertStore.getInstance("Collection", new CollectionCertStoreParameters(revocations)));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(new CertPathTrustManagerParameters(path));
    return trust.getTrustManagers();
  }

  private List<X509Certificate> systemRoots() throws IOException, GeneralSecurityException {
    String file = properties.getProperty(SYSTEM_ROOTS);
    if (file != null) {
      return certificates(Path.of(file));
    }
    TrustManagerFactory standard = TrustManagerFactory.getInstance("PKIX");
    standard.init((KeyStore) null);
    return List.of(((X509TrustManager) standard.getTrustManagers()[0]).getAcceptedIssuers());
  }

  private List<CRL> revocationLists() throws IOException, GeneralSecurityException {
    List<Path> files = new ArrayList<>();
    if (!get(LibpqKey.SSLCRL).isEmpty() && Files.exists(Path.of(get(LibpqKey.SSLCRL)))) {
      files.add(Path.of(get(LibpqKey.SSLCRL)));
    }
    if (!get(LibpqKey.SSLCRLDIR).isEmpty()) {
      // The names that "openssl rehash" gives them.
      try (Stream<Path> all = Files.list(Path.of(get(LibpqKey.SSLCRLDIR)))) {
        all.filter(file -> file.toString().matches(".*\\.r\\d+")).forEach(files::add);
      }
      if (files.isEmpty()) {
        throw unusable("the sslcrldir holds no revocation list. Run openssl rehash on it");
      }
    }
    List<CRL> lists = new ArrayList<>();
    for (Path file : files) {
      try (InputStream in = Files.newInputStream(file)) {
        lists.addAll(CertificateFactory.getInstance("X.509").generateCRLs(in));
      }
    }
    return lists;
  }

  private String get(LibpqKey key) {
    return properties.getProperty(key.name(), "");
  }
}
