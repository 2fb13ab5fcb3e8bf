package faro.yarn;

import java.io.Closeable;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Principal;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.ssl.KeyStoresFactory;
import org.apache.hadoop.security.ssl.ReloadingX509TrustManager;
import org.apache.hadoop.security.ssl.SSLFactory;
import org.apache.hadoop.util.ReflectionUtils;

/**
 * A keystore and a truststore, opened by the class that opens them for Hadoop's own shuffle. That class finds
 * the passwords, knows each type of store that the JVM knows, and loads a file again when it changes.
 */
final class HadoopStores implements Closeable {
  /** As Java's key managers name them, in the order in which Java prefers them. */
  private static final String[] KEY_TYPES = {"EC", "EdDSA", "RSA", "RSASSA-PSS"};

  private final KeyStoresFactory factory;
  private final boolean isServer;
  private final boolean isMutual;
  private X509KeyManager keys;
  /** Null for a server that does not check its clients. */
  private X509TrustManager trust;

  /** `ssl` holds the ssl.server.* or ssl.client.* settings. */
  HadoopStores(Class<? extends KeyStoresFactory> type, SSLFactory.Mode mode, Configuration ssl) {
    factory = ReflectionUtils.newInstance(type, ssl);
    isServer = mode == SSLFactory.Mode.SERVER;
    isMutual = ssl.getBoolean(SSLFactory.SSL_REQUIRE_CLIENT_CERT_KEY, false);
  }

  void open() throws IOException, GeneralSecurityException {
    factory.init(isServer ? SSLFactory.Mode.SERVER : SSLFactory.Mode.CLIENT);
    keys = first(X509KeyManager.class, factory.getKeyManagers());
    if (!isServer || isMutual) trust = trustManager();
  }

  /** What the stores hold now. */
  TlsStores export() throws IOException {
    X509Certificate[] trusted = trust == null ? new X509Certificate[0] : trust.getAcceptedIssuers();
    if (trust != null && trusted.length == 0) throw new IOException("the truststore holds no trusted certificate");
    List<String> authorities = new ArrayList<>();
    for (X509Certificate certificate : trusted) authorities.add(TlsStores.certificate(certificate));

    Set<String> identities = new LinkedHashSet<>();
    for (String alias : isServer ? serverAliases() : clientAliases(trusted)) {
      if (alias != null) identities.add(TlsStores.identity(keys.getPrivateKey(alias), keys.getCertificateChain(alias)));
    }
    if (isServer && identities.isEmpty()) throw new IOException("the keystore holds no EC, EdDSA or RSA key");
    return new TlsStores(identities, authorities);
  }

  @Override
  public void close() {
    factory.destroy();
  }

  /** For each type of key, the alias that Hadoop's server would use, or null. */
  private List<String> serverAliases() {
    List<String> aliases = new ArrayList<>();
    for (String type : KEY_TYPES) aliases.add(keys == null ? null : keys.chooseServerAlias(type, null, null));
    return aliases;
  }

  /**
   * Java's client picks a key whose issuer the server trusts. A cluster's nodes trust the same issuers, so this
   * side's truststore stands in for the server's.
   */
  private List<String> clientAliases(X509Certificate[] trusted) {
    if (keys == null) return Arrays.asList();
    Principal[] issuers =
        Arrays.stream(trusted).map(X509Certificate::getSubjectX500Principal).toArray(Principal[]::new);
    String alias = keys.chooseClientAlias(KEY_TYPES, issuers, null);
    return Arrays.asList(alias != null ? alias : keys.chooseClientAlias(KEY_TYPES, null, null));
  }

  private X509TrustManager trustManager() throws Refusal, GeneralSecurityException {
    TrustManager[] managers = factory.getTrustManagers();
    if (managers == null) {
      // With no truststore, Java trusts the JVM's own list.
      TrustManagerFactory defaults = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      defaults.init((KeyStore) null);
      return first(X509TrustManager.class, defaults.getTrustManagers());
    }
    X509TrustManager manager = first(ReloadingX509TrustManager.class, managers);
    // Another class may reject a certificate that its issuers alone would let in, such as a revoked one.
    if (manager == null) {
      throw new Refusal(
          Refusal.Topic.TLS,
          String.format(
              "%s=%s checks certificates in Java code of its own, which faro cannot run",
              SSLFactory.KEYSTORES_FACTORY_CLASS_KEY, factory.getClass().getName()));
    }
    return manager;
  }

  private static <T> T first(Class<T> type, Object[] managers) {
    if (managers == null) return null;
    return Arrays.stream(managers).filter(type::isInstance).map(type::cast).findFirst().orElse(null);
  }
}
