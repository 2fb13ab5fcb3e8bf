import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelOption;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetSocketAddress;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapred.ShuffleChannelHandlerContext;
import org.apache.hadoop.mapred.ShuffleChannelInitializer;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.mapreduce.security.token.JobTokenSecretManager;
import org.apache.hadoop.security.ssl.SSLFactory;

/**
 * Serves map outputs with Hadoop 3.4's own request handling. ShuffleHandler always binds every interface, so
 * this replaces the one method that binds, and listens on 127.0.0.1.
 */
@SuppressWarnings("try")
public final class RealHandler extends ShuffleHandler {
  private static final String PORT_KEY = "mapreduce.shuffle.port";
  private int boundPort;

  public static void main(String[] argv) {
    try {
      Args args = new Args(argv, Registrations.USAGE);
      RealHandler handler = new RealHandler();
      handler.init(Registrations.settings(args, PORT_KEY));
      handler.setAuxiliaryLocalPathHandler(new LocalPaths(handler.getConfig()));
      handler.start();
      Registrations.addJobs(handler, args);
      Registrations.serve(handler.boundPort);
    } catch (Throwable t) {
      t.printStackTrace();
      System.exit(1);
    }
  }

  @Override
  protected void serviceStart() throws Exception {
    userRsrc = new ConcurrentHashMap<>();
    secretManager = new JobTokenSecretManager();
    SSLFactory tls = null;
    if (getConfig().getBoolean("mapreduce.shuffle.ssl.enabled", false)) {
      tls = new SSLFactory(SSLFactory.Mode.SERVER, getConfig());
      tls.init();
    }
    ShuffleChannelHandlerContext context = createHandlerContext();
    var listener = new ServerBootstrap()
        .group(new NioEventLoopGroup(1), new NioEventLoopGroup())
        .channel(NioServerSocketChannel.class)
        .option(ChannelOption.SO_BACKLOG, getConfig().getInt("mapreduce.shuffle.listen.queue.size", 128))
        .childOption(ChannelOption.SO_KEEPALIVE, true)
        .childHandler(new ShuffleChannelInitializer(context, tls))
        .bind("127.0.0.1", getConfig().getInt(PORT_KEY, 0))
        .sync()
        .channel();
    allChannels.add(listener);
    boundPort = ((InetSocketAddress) listener.localAddress()).getPort();
    context.port = boundPort;
  }
}
