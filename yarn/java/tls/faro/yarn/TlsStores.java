package faro.yarn;

import java.nio.charset.StandardCharsets;
import java.security.PrivateKey;
import java.security.cert.CertificateEncodingException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;

/** The content of a keystore and a truststore, as PEM text. It holds plain keys, so it goes only into pipes. */
final class TlsStores {
  /** Tells faro to read the stores' files itself. */
  static final TlsStores NONE = new TlsStores(Collections.emptyList(), Collections.emptyList());

  private final List<String> identities;
  private final String authorities;

  /** Takes results of identity() and of certificate(). */
  TlsStores(Collection<String> identities, Collection<String> authorities) {
    this.identities = new ArrayList<>(identities);
    this.authorities = String.join("", new TreeSet<>(authorities));
  }

  /** A key with its certificate chain. */
  static String identity(PrivateKey key, X509Certificate[] chain) throws Refusal {
    if (!"PKCS#8".equals(key.getFormat())) {
      throw new Refusal(
          Refusal.Topic.TLS, "the key of " + chain[0].getSubjectX500Principal() + " cannot be exported from its store");
    }
    StringBuilder text = new StringBuilder(pem("PRIVATE KEY", key.getEncoded()));
    for (X509Certificate link : chain) text.append(certificate(link));
    return text.toString();
  }

  static String certificate(X509Certificate certificate) throws Refusal {
    try {
      return pem("CERTIFICATE", certificate.getEncoded());
    } catch (CertificateEncodingException e) {
      throw new Refusal(
          Refusal.Topic.TLS, "the certificate of " + certificate.getSubjectX500Principal() + " is damaged: " + e);
    }
  }

  private static String pem(String label, byte[] content) {
    String lines = Base64.getMimeEncoder(64, "\n".getBytes(StandardCharsets.US_ASCII)).encodeToString(content);
    return "-----BEGIN " + label + "-----\n" + lines + "\n-----END " + label + "-----\n";
  }

  Message addTo(Message message) {
    return message.addTexts(identities).add(authorities);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TlsStores
        && identities.equals(((TlsStores) other).identities)
        && authorities.equals(((TlsStores) other).authorities);
  }

  @Override
  public int hashCode() {
    return Objects.hash(identities, authorities);
  }
}
