import java.io.File;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/** What kinit -k does, with the KDC's own library. Takes a krb5.conf's folder, a keytab, a principal and a cache. */
public class Kinit {
    public static void main(String[] arguments) throws Exception {
        KrbClient client = new KrbClient(new File(arguments[0]));
        client.setAllowUdp(false);
        client.init();
        client.storeTicket(client.requestTgt(arguments[2], new File(arguments[1])), new File(arguments[3]));
    }
}
