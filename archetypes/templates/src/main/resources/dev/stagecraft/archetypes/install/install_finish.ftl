call ${dq}finish_install_pr();
