// The twin of acceptor.cpp on QuickFIX/J: the same six reports, with no book, no store, no log and no dictionary.
//
// Usage: Acceptor PORT
import java.io.ByteArrayInputStream;
import quickfix.*;

public class Acceptor extends ApplicationAdapter {
  private long executions;

  private void report(Message request, SessionID to, String status, int idTag) throws FieldNotFound {
    Message m = new Message();
    m.getHeader().setString(35, "8");
    for (int tag : new int[] {38, 54, 55}) m.setString(tag, request.getString(tag));
    for (int tag : new int[] {11, 37}) m.setString(tag, request.getString(idTag));
    for (int tag : new int[] {39, 150}) m.setString(tag, status);
    for (int tag : new int[] {6, 14, 20, 151}) m.setString(tag, "0");
    m.setString(17, Long.toString(++executions));
    Session.lookupSession(to).send(m);
  }

  @Override public void fromApp(Message request, SessionID from) throws FieldNotFound {
    if (request.getHeader().getString(35).equals("F")) {
      report(request, from, "4", 41);
      return;
    }
    report(request, from, "0", 11);
    if (request.getString(54).equals("2"))
      for (int side = 0; side < 2; side++) report(request, from, "2", 11);
  }

  public static void main(String[] args) throws Exception {
    String text = "[DEFAULT]\nConnectionType=acceptor\nBeginString=FIX.4.2\nSenderCompID=VENUE\nUseDataDictionary=N\nNonStopSession=Y\n"
        + "PersistMessages=N\nSocketTcpNoDelay=Y\nSocketAcceptAddress=127.0.0.1\nSocketAcceptPort=" + args[0] + "\n";
    for (int i = 1; i <= 4; i++) text += "[SESSION]\nTargetCompID=LOAD" + i + "\n";
    SessionSettings settings = new SessionSettings(new ByteArrayInputStream(text.getBytes()));
    LogFactory noLog = new CompositeLogFactory(new LogFactory[0]);
    new SocketAcceptor(new Acceptor(), new NoopStoreFactory(), settings, noLog, new DefaultMessageFactory()).start();
    Thread.currentThread().join();
  }
}
