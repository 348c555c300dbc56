// A member on QuickFIX/J. client_test.go describes the lines that it reads and writes.
//
// Usage: Client SETTINGS
import java.io.BufferedReader;
import java.io.InputStreamReader;
import quickfix.*;

public class Client extends ApplicationAdapter {
  private volatile String[] logonFields;

  private static void print(String word, Object message) {
    System.out.println(word + " " + message);
  }

  @Override public void onLogon(SessionID id) { print("on", ""); }
  @Override public void onLogout(SessionID id) { print("off", ""); }
  @Override public void fromAdmin(Message message, SessionID id) { print("accepted", message); }
  @Override public void fromApp(Message message, SessionID id) { print("accepted", message); }
  @Override public void toApp(Message message, SessionID id) { print("sent", message); }

  @Override public void toAdmin(Message message, SessionID id) {
    if (message.getHeader().getOptionalString(35).orElseThrow().equals("A")) {
      for (String field : logonFields) {
        String[] parts = field.split("=", 2);
        message.setString(Integer.parseInt(parts[0]), parts[1]);
      }
    }
    print("sent", message);
  }

  // The dictionaries tell the parser where the repeating groups are.
  private static Message parse(Session session, String text) throws InvalidMessage {
    DataDictionaryProvider provider = session.getDataDictionaryProvider();
    SessionID id = session.getSessionID();
    var version = id.isFIXT() ? session.getSenderDefaultApplicationVersionID() : MessageUtils.toApplVerID(id.getBeginString());
    return new Message(text, provider.getSessionDataDictionary(id.getBeginString()), provider.getApplicationDataDictionary(version), false);
  }

  public static void main(String[] args) throws Exception {
    Client client = new Client();
    SessionSettings settings = new SessionSettings(args[0]);
    Initiator initiator = new SocketInitiator(
        client, new FileStoreFactory(settings), settings, new FileLogFactory(settings), new DefaultMessageFactory());
    Session session = null;
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; (line = input.readLine()) != null; ) {
      String[] words = line.split(" ", 2);
      switch (words[0]) {
        case "logon" -> {
          client.logonFields = words[1].split(" ");
          if (session == null) {
            initiator.start();
            session = Session.lookupSession(initiator.getSessions().get(0));
          }
          session.logon();
        }
        case "logout" -> session.logout();
        case "rewind" -> session.setNextTargetMsgSeqNum(Integer.parseInt(words[1]));
        case "send" -> session.send(parse(session, words[1]));
        default -> throw new IllegalArgumentException(line);
      }
    }
    initiator.stop(true);
  }
}
